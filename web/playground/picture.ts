// Draws a game's floor, entities, actors and bullets as plain shapes. examples/kit.tks names them.
import { putPixels } from '../common/dom';
import { ADVENTURE_SIZE, PLAIN_SIZE, type Size } from './types';

export interface Sprite {
  x: number;
  y: number;
  width: number;
  height: number;
  angle: number;
  sprite: number;
  frame: number;
  opacity: number;
  tint: number;
  hurt: boolean;
  /** A capsule lies between these distances along the angle. They are equal for other shapes. */
  beamStart: number;
  beamEnd: number;
  beamRadius: number;
}

export interface Actor {
  x: number;
  y: number;
  facing: string;
  costume: number;
  walked: number;
}

export interface Scene {
  /** The adventure's picture. With it, the rest are empty. */
  pixels?: Uint32Array;
  score: number;
  walkboxes: Int32Array[];
  sprites: Sprite[];
  actors: Actor[];
  /** Each bullet's x, y, radius and sprite. */
  bullets: Float32Array;
}

export function emptyScene(): Scene {
  return { score: 0, walkboxes: [], sprites: [], actors: [], bullets: new Float32Array() };
}

type Pen = OffscreenCanvasRenderingContext2D;

const WIDEST = 1280;
const NIGHT = '#0a0f24';

const COLOURS = [
  0x5aa9ff, 0xff6f9f, 0xffc247, 0x5fdc8f, 0xb48cff, 0xff944d, 0xe6eaf5, 0x2d3860, 0xf5504e,
  0x3fe0d8,
];

function polygon(points: ArrayLike<number>): Path2D {
  const path = new Path2D();
  for (let i = 0; i < points.length; i += 2) path.lineTo(points[i], points[i + 1]);
  return path;
}

function disc(x: number, y: number, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

function rounded(x: number, y: number, width: number, height: number, radius: number): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

const STAR_POINTS = Array.from({ length: 10 }, (_, i) => {
  const [radius, angle] = [i % 2 ? 0.25 : 0.55, (i * Math.PI) / 5];
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
});

/** In a square of size 1: a box, a ball, a dart, a diamond and a star. */
const SHAPES = [
  rounded(-0.5, -0.5, 1, 1, 0),
  disc(0, 0, 0.5),
  polygon([0.5, 0, -0.5, 0.5, -0.25, 0, -0.5, -0.5]),
  polygon([0.5, 0, 0, 0.5, -0.5, 0, 0, -0.5]),
  polygon(STAR_POINTS.flat()),
];

function colourOf(index: number, tint = 0xffffff): string {
  const colour = COLOURS[Math.abs(index) % COLOURS.length];
  const part = (shift: number) => (((colour >> shift) & 255) * ((tint >> shift) & 255)) / 255;
  return `rgb(${part(16)} ${part(8)} ${part(0)})`;
}

function fill(pen: Pen, colour: string, path: Path2D): void {
  pen.fillStyle = colour;
  pen.fill(path);
}

function drawSprite(pen: Pen, sprite: Sprite): void {
  const colour = sprite.hurt ? '#fff' : colourOf(sprite.sprite + sprite.frame, sprite.tint);
  const [length, radius] = [sprite.beamEnd - sprite.beamStart, Math.abs(sprite.beamRadius)];
  pen.save();
  pen.globalAlpha = sprite.opacity;
  pen.translate(sprite.x, sprite.y);
  pen.rotate((sprite.angle * Math.PI) / 180);
  if (length > 0) {
    const left = sprite.beamStart - radius;
    fill(pen, colour, rounded(left, -radius, length + 2 * radius, 2 * radius, radius));
  } else {
    pen.scale(sprite.width, sprite.height);
    fill(pen, colour, SHAPES[Math.floor(sprite.sprite / COLOURS.length) % SHAPES.length]);
  }
  pen.restore();
}

function drawActor(pen: Pen, { x, y, facing, costume, walked }: Actor): void {
  const stride = 2 * Math.sin(walked / 3);
  pen.save();
  pen.translate(x, y);
  fill(pen, '#0005', rounded(-8, -2, 16, 4, 2));
  for (const left of [stride - 4, 1 - stride]) {
    fill(pen, colourOf(costume, 0x909090), rounded(left, -9, 3, 9, 1));
  }
  fill(pen, colourOf(costume), rounded(-6, -22, 12, 16, 4));
  fill(pen, '#f4d7b8', disc(0, -27, 6));
  for (const eye of { left: [-4, -1], right: [1, 4], down: [-2, 2] }[facing] ?? []) {
    fill(pen, NIGHT, disc(eye, -27.5, 0.8));
  }
  pen.restore();
}

function penOf(canvas: OffscreenCanvas): Pen {
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('this browser cannot draw in a worker');
  return pen;
}

/** A picture for each colour is far quicker to draw than a path for each bullet. */
const BULLET_PICTURES = COLOURS.map((_, index) => {
  const pen = penOf(new OffscreenCanvas(32, 32));
  fill(pen, colourOf(index), disc(16, 16, 15.5));
  fill(pen, '#fffc', disc(16, 16, 7));
  return pen.canvas.transferToImageBitmap();
});

function drawBullets(pen: Pen, bullets: Float32Array): void {
  for (let i = 0; i < bullets.length; i += 4) {
    const radius = Math.max(1, bullets[i + 2]);
    const picture = BULLET_PICTURES[bullets[i + 3] % COLOURS.length];
    pen.drawImage(picture, bullets[i] - radius, bullets[i + 1] - radius, 2 * radius, 2 * radius);
  }
}

function drawShapes(pen: Pen, { score, walkboxes, sprites, actors, bullets }: Scene): void {
  const scale = pen.canvas.width / PLAIN_SIZE.width;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.fillStyle = NIGHT;
  pen.fillRect(0, 0, PLAIN_SIZE.width, PLAIN_SIZE.height);
  for (const corners of walkboxes) fill(pen, '#19224a', polygon(corners));
  for (const sprite of sprites) drawSprite(pen, sprite);
  for (const actor of actors.sort((a, b) => a.y - b.y)) drawActor(pen, actor);
  drawBullets(pen, bullets);
  if (score) {
    pen.font = 'bold 10px system-ui, sans-serif';
    pen.fillStyle = '#e6eaf5';
    pen.textAlign = 'right';
    pen.fillText(`Score ${score}`, PLAIN_SIZE.width - 7, 15);
  }
}

const shapesPen = penOf(new OffscreenCanvas(PLAIN_SIZE.width, PLAIN_SIZE.height));
const pixelCanvas = new OffscreenCanvas(ADVENTURE_SIZE.width, ADVENTURE_SIZE.height);

/** Shapes are drawn about as wide as they are shown, so that they stay sharp. */
export function drawScene(scene: Scene, shownWidth: number): { picture: ImageBitmap; size: Size } {
  if (scene.pixels) {
    putPixels(pixelCanvas, scene.pixels);
    return { picture: pixelCanvas.transferToImageBitmap(), size: ADVENTURE_SIZE };
  }
  const { canvas } = shapesPen;
  const width = 4 * Math.round(Math.max(PLAIN_SIZE.width, Math.min(shownWidth, WIDEST)) / 4);
  if (canvas.width !== width) {
    Object.assign(canvas, { width, height: (width * PLAIN_SIZE.height) / PLAIN_SIZE.width });
  }
  drawShapes(shapesPen, scene);
  return { picture: canvas.transferToImageBitmap(), size: PLAIN_SIZE };
}
