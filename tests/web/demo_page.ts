// Plays a demo's page, and watches what it draws and sounds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { TestContext } from 'node:test';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { build, newPage, urlOf } from './browser';

interface Watched {
  frames: number;
  samples: number;
  peak: number;
  queued: number;
  queuedPeak: number;
  seams: number;
}

declare global {
  interface Window {
    watched: Watched;
    advance(frames: number): Promise<void>;
  }
}

/** Runs in the page. Counts pictures, and listens to each buffer on its way to the speakers. */
function watch(): void {
  const watched = (window.watched = {
    frames: 0,
    samples: 0,
    peak: 0,
    queued: 0,
    queuedPeak: 0,
    seams: 0,
  });

  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (
    image: ImageData,
    x: number,
    y: number,
  ) {
    watched.frames++;
    Reflect.apply(putImageData, this, [image, x, y]);
  };

  const connected = new WeakSet();
  AudioNode.prototype.connect = new Proxy(AudioNode.prototype.connect, {
    apply(target, node, [to]) {
      if (to instanceof AudioDestinationNode) connected.add(node);
      return Reflect.apply(target, node, [to]);
    },
  });

  let end = 0;
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when = 0) {
    const { buffer } = this;
    if (buffer && connected.has(this)) {
      if (Math.abs(when - end) < 1e-6) watched.seams++;
      end = when + buffer.duration;
      watched.queued++;
      watched.queuedPeak = Math.max(watched.queuedPeak, ...buffer.getChannelData(0));
      this.onended = () => {
        watched.samples += buffer.length;
        watched.peak = Math.max(watched.peak, ...buffer.getChannelData(0));
      };
    }
    start.call(this, when);
  };
}

/** Runs in the page. Its animation frames then come only when a test asks, so input is exact. */
function holdFrames(): void {
  let now = 0;
  let offer: (callback: FrameRequestCallback) => void;
  const expect = () => new Promise<FrameRequestCallback>((resolve) => (offer = resolve));
  let request = expect();
  window.requestAnimationFrame = (callback) => {
    offer(callback);
    return 0;
  };
  window.advance = async (frames) => {
    const stuck = new Promise<never>((_, reject) => {
      setTimeout(() => reject(new Error('the demo has stopped asking for frames')), 120_000);
    });
    stuck.catch(() => {}); // it matters only while it is raced
    do {
      const callback = await Promise.race([request, stuck]);
      request = expect();
      const steps = Math.min(frames, 4); // the pacer drops the time of a longer gap
      callback((now += (steps * 1000) / 60));
      frames -= steps;
    } while (frames > 0);
  };
}

/** Opens a demo that runs in real time. */
export async function openDemo(
  test: TestContext,
  query: string,
  device?: BrowserContextOptions,
): Promise<Page> {
  const page = await newPage(test, device);
  await page.addInitScript(watch);
  await page.goto(urlOf(`demos.html?${query}`));
  return page;
}

/** Opens a demo that stands still but for `advance`. */
export async function openHeld(
  test: TestContext,
  query: string,
  device?: BrowserContextOptions,
): Promise<Page> {
  const page = await newPage(test, device);
  await page.addInitScript(watch);
  await page.addInitScript(holdFrames);
  await page.goto(urlOf(`demos.html?${query}`));
  await advance(page, 0); // the first frame only starts the clock
  return page;
}

/** Lets a held page run so many steps. */
export function advance(page: Page, frames: number): Promise<void> {
  return page.evaluate((frames) => window.advance(frames), frames);
}

/** Presses each key on a held page, for a step each. */
export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    await page.keyboard.press(key);
    await advance(page, 1);
  }
}

export async function hold(page: Page, key: string, frames: number): Promise<void> {
  await page.keyboard.down(key);
  await advance(page, frames);
  await page.keyboard.up(key);
}

/** Waits for a count to grow by so much. */
export async function grown(page: Page, what: keyof Watched, more: number): Promise<void> {
  const goal = (await page.evaluate(() => window.watched))[what] + more;
  await page.waitForFunction(({ what, goal }) => window.watched[what] >= goal, { what, goal });
}

/** Half a second must be heard, in buffers that join up. */
export async function hearsSound(page: Page): Promise<void> {
  await page.waitForFunction(() => window.watched.peak > 0.01);
  await grown(page, 'samples', 24_000);
  await grown(page, 'seams', 10);
  assert.ok((await page.evaluate(() => window.watched.peak)) <= 1);
}

/** Waits for the demo to exit. */
export async function ending(page: Page): Promise<{ status: number; output: string }> {
  await page.waitForSelector('body[data-status]');
  return {
    status: Number(await page.getAttribute('body', 'data-status')),
    output: (await page.textContent('#output')) ?? '',
  };
}

/** Waits for the demo to exit well, and returns what it printed. */
export async function printed(page: Page): Promise<string> {
  const { status, output } = await ending(page);
  assert.equal(status, 0, output);
  return output;
}

/** One value from a demo's last line, such as its hash. */
export function value(output: string, name: string): string {
  const found = new RegExp(`\\b${name}=(\\S+)`).exec(output);
  assert.ok(found, `no ${name} in: ${output}`);
  return found[1];
}

/** Runs the desktop's build of a demo. */
export function desktop(demo: string, ...options: string[]): string {
  return execFileSync(`${build}/bin/${demo}`, options, { encoding: 'utf8', input: '' });
}

/** How many pixels of the canvas differ from a screenshot of the desktop's, at any whole scale. */
export function pixelsUnlike(page: Page, png: Buffer): Promise<number> {
  return page.evaluate(async (base64) => {
    const image = new Image();
    image.src = `data:image/png;base64,${base64}`;
    await image.decode();
    const screen = document.getElementById('screen') as HTMLCanvasElement;
    const [ours, theirs] = [screen, image].map((source) => {
      const context = new OffscreenCanvas(screen.width, screen.height).getContext('2d');
      if (!context) throw new Error('no 2D context');
      context.imageSmoothingEnabled = false;
      context.drawImage(source, 0, 0, screen.width, screen.height);
      return new Uint32Array(context.getImageData(0, 0, screen.width, screen.height).data.buffer);
    });
    return ours.filter((pixel, i) => pixel !== theirs[i]).length;
  }, png.toString('base64'));
}

/** The canvas as it is now, to compare with another. */
export async function picture(page: Page): Promise<string> {
  const url = await page.$eval('canvas', (canvas) => canvas.toDataURL());
  return createHash('sha1').update(url).digest('hex');
}

/** The place on the page of a pixel of the game's picture. */
export async function placeOf(page: Page, x: number, y: number): Promise<[number, number]> {
  const box = await page.locator('#screen').boundingBox();
  assert.ok(box);
  const scale = box.width / 320;
  return [box.x + (x + 0.5) * scale, box.y + (y + 0.5) * scale];
}

/** Reloads a held page, or waits for it to do so after `action`. */
export async function reload(
  page: Page,
  action: () => Promise<unknown> = () => page.reload(),
): Promise<void> {
  await Promise.all([page.waitForEvent('load'), action()]);
  await advance(page, 0);
}

/** Runs a held page until it has queued so many more buffers, and gives their loudest sample. */
export function loudness(page: Page, buffers: number): Promise<number> {
  return page.evaluate(async (buffers) => {
    const { watched } = window;
    watched.queuedPeak = 0;
    for (const goal = watched.queued + buffers; watched.queued < goal;) {
      await window.advance(1);
      await new Promise((resolve) => setTimeout(resolve, 10)); // the page drops what runs ahead
    }
    return watched.queuedPeak;
  }, buffers);
}
