// Turns the keyboard, the pointer, gamepads and on-screen buttons into a host_input.

// These numbers are host.h's.
export const [UP, DOWN, LEFT, RIGHT, A, B, C, START, CLICK, RIGHT_CLICK] = [
  1, 2, 4, 8, 16, 32, 64, 128, 256, 512,
];
const KEY_F1 = 128;

const DEAD_ZONE = 0.37;

/** By position, so that W, A, S and D make a cross on any layout. */
const KEY_BUTTONS: Record<string, number> = {
  ArrowUp: UP,
  KeyW: UP,
  ArrowDown: DOWN,
  KeyS: DOWN,
  ArrowLeft: LEFT,
  KeyA: LEFT,
  ArrowRight: RIGHT,
  KeyD: RIGHT,
  KeyZ: A,
  Space: A,
  Period: A,
  KeyX: B,
  ShiftLeft: B,
  ShiftRight: B,
  Comma: B,
  KeyC: C,
  Enter: START,
  NumpadEnter: START,
  KeyP: START,
};

/** The sources that belong to the player on the right, when two share a keyboard. */
const RIGHT_SIDE = /^(Arrow.*|Period|Comma|ShiftRight|.*Enter|pad0)$/;

const sideOf = (source: string) => Number(RIGHT_SIDE.test(source));

/** In the order of the standard gamepad. */
const PAD_BUTTONS = [A, B, B, A, C, C, 0, 0, 0, START, 0, 0, UP, DOWN, LEFT, RIGHT];

export interface Input {
  held: number;
  pressed: number;
  x: number;
  y: number;
  heldKeys: number[];
  pressedKeys: number[];
}

/** The host_key, or 0. A digit, or a letter of another alphabet, counts by its position. */
function hostKey(key: string, code: string): number {
  if (/^F([1-9]|1[0-2])$/.test(key)) return KEY_F1 + Number(key.slice(1)) - 1;
  const [, digit, letter] = /^(?:Digit(.)|Key(.))$/.exec(code) ?? [];
  const character = digit ?? (/^[ -~]$/.test(key) ? key : letter);
  if (character) return character.toLowerCase().charCodeAt(0);
  return { Backspace: 8, Enter: 13, Escape: 27, Delete: 127 }[key] ?? 0;
}

/** The buttons for a stick that is pushed so far, each way from -1 to 1. */
export function directions(x: number, y: number, threshold: number): number {
  return (
    (x < -threshold ? LEFT : 0) |
    (x > threshold ? RIGHT : 0) |
    (y < -threshold ? UP : 0) |
    (y > threshold ? DOWN : 0)
  );
}

function readGamepad(pad: Gamepad): number {
  return pad.buttons.reduce(
    (held, button, i) => held | (button.pressed ? (PAD_BUTTONS[i] ?? 0) : 0),
    directions(pad.axes[0] ?? 0, pad.axes[1] ?? 0, DEAD_ZONE),
  );
}

/** Shortcuts stay the browser's, and so do the keys that reach and work a link. */
function isForBrowser(event: KeyboardEvent, functionKeys: readonly string[]): boolean {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const onControl = target instanceof Element && target.matches('a, button');
  return (
    ctrlKey ||
    metaKey ||
    altKey ||
    key === 'Tab' ||
    (/^F\d/.test(key) && !functionKeys.includes(key)) ||
    (onControl && ['Enter', ' '].includes(key))
  );
}

export class Controls {
  /** The game's picture, in its own pixels. */
  size = { width: 1, height: 1 };

  /** Those that the game takes from the browser, such as 'F5'. */
  functionKeys: readonly string[] = [];

  /** What is down, by key code or by pointer. */
  #down = new Map<string, { buttons: number; key: number }>();
  #pressedKeys = new Set<number>();
  /** The buttons pressed since the last step, on the left side and on the right. */
  #pressed = [0, 0];
  #lastHeld = 0;
  #pointer = { x: 0, y: 0 };

  /** Takes the keys that are typed anywhere in `keyboard`. */
  constructor(picture: HTMLElement, keyboard: GlobalEventHandlers) {
    keyboard.addEventListener('keydown', (event) => {
      if (isForBrowser(event, this.functionKeys)) return;
      event.preventDefault();
      if (!event.repeat) this.pressKey(event.code, event.key);
    });
    keyboard.addEventListener('keyup', (event) => this.release(event.code));
    keyboard.addEventListener('blur', () => this.#down.clear());

    picture.addEventListener('contextmenu', (event) => event.preventDefault());
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
      picture.addEventListener(type, (event) => this.#point(picture, event));
    }
  }

  /** `source` holds these buttons and this host_key until it is released or presses others. */
  press(source: string, buttons: number, key = 0): void {
    this.#pressed[sideOf(source)] |= buttons & ~(this.#down.get(source)?.buttons ?? 0);
    this.#down.set(source, { buttons, key });
    if (key) this.#pressedKeys.add(key);
  }

  /** Takes the names that a KeyboardEvent has. The code is the source. */
  pressKey(code: string, key = code): void {
    this.press(code, KEY_BUTTONS[code] ?? 0, hostKey(key, code));
  }

  tapKey(code: string): void {
    this.pressKey(code);
    this.release(code);
  }

  release(source: string): void {
    this.#down.delete(source);
  }

  #point(picture: HTMLElement, event: PointerEvent): void {
    if (event.type === 'pointerdown') picture.setPointerCapture(event.pointerId);
    const box = picture.getBoundingClientRect();
    const place = (part: number, size: number) =>
      Math.max(0, Math.min(size - 1, Math.floor(part * size)));
    this.#pointer = {
      x: place((event.clientX - box.left) / box.width, this.size.width),
      y: place((event.clientY - box.top) / box.height, this.size.height),
    };
    this.press('pointer', (event.buttons & 1 ? CLICK : 0) | (event.buttons & 2 ? RIGHT_CLICK : 0));
  }

  /** The input for one step. A tap shorter than a frame counts as held for that step. */
  read(): Input & { sides: number[] } {
    const sides = [...this.#pressed];
    const pressedKeys = [...this.#pressedKeys];
    const heldKeys = [...pressedKeys];
    for (const [source, { buttons, key }] of this.#down) {
      sides[sideOf(source)] |= buttons;
      if (key) heldKeys.push(key);
    }
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    pads.forEach((pad, i) => (sides[sideOf(`pad${i}`)] |= readGamepad(pad)));

    const held = sides[0] | sides[1];
    const pressed = this.#pressed[0] | this.#pressed[1] | (held & ~this.#lastHeld);
    this.#lastHeld = held;
    this.#pressed = [0, 0];
    this.#pressedKeys.clear();
    return { held, pressed, sides, ...this.#pointer, heldKeys, pressedKeys };
  }
}
