// Turns the keyboard, the pointer, gamepads and the on-screen buttons into a host_input.
/* exported Controls */
'use strict';

// These numbers are host.h's.
const [UP, DOWN, LEFT, RIGHT, A, B, C, START, CLICK, RIGHT_CLICK] = [
  1, 2, 4, 8, 16, 32, 64, 128, 256, 512,
];
const KEY_F1 = 128;

const [KEY_HELD, KEY_PRESSED] = [1, 2];
const DEAD_ZONE = 0.37;

/** By position, so that W, A, S and D make a cross on any layout. @type {Record<string, number>} */
const KEY_BUTTONS = {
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
  KeyX: B,
  ShiftLeft: B,
  ShiftRight: B,
  KeyC: C,
  Enter: START,
  NumpadEnter: START,
  KeyP: START,
};

/** In the order of the standard gamepad. */
const PAD_BUTTONS = [A, B, B, A, C, C, 0, 0, 0, START, 0, 0, UP, DOWN, LEFT, RIGHT];

/** The host_key for a KeyboardEvent's `key`, or 0. @param {string} name */
function hostKey(name) {
  if (/^F([1-9]|1[0-2])$/.test(name)) return KEY_F1 + Number(name.slice(1)) - 1;
  if (/^[ -~]$/.test(name)) return name.toLowerCase().charCodeAt(0);
  return { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Delete: 127 }[name] ?? 0;
}

function readGamepads() {
  let held = 0;
  for (const pad of navigator.getGamepads?.() ?? []) {
    if (!pad) continue;
    const [x = 0, y = 0] = pad.axes;
    held |=
      (x < -DEAD_ZONE ? LEFT : 0) |
      (x > DEAD_ZONE ? RIGHT : 0) |
      (y < -DEAD_ZONE ? UP : 0) |
      (y > DEAD_ZONE ? DOWN : 0);
    pad.buttons.forEach((button, i) => {
      held |= button.pressed ? (PAD_BUTTONS[i] ?? 0) : 0;
    });
  }
  return held;
}

/** Shortcuts stay the browser's, and so do the keys that work a link. @param {KeyboardEvent} event */
function isForBrowser({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const onControl = target instanceof Element && target.matches('a, button');
  return (
    ctrlKey ||
    metaKey ||
    altKey ||
    key === 'F11' ||
    key === 'F12' ||
    (key === 'Tab' && shiftKey) ||
    (onControl && ['Tab', 'Enter', ' '].includes(key))
  );
}

class Controls {
  /** What is down, by key code or by pointer. @type {Map<string, {buttons: number, key: number}>} */
  #down = new Map();
  /** @type {Set<number>} */
  #pressedKeys = new Set();
  #pressed = 0;
  #lastHeld = 0;
  #pointer = [0, 0];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    addEventListener('keydown', (event) => {
      if (isForBrowser(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, KEY_BUTTONS[event.code] ?? 0, hostKey(event.key));
    });
    addEventListener('keyup', (event) => this.#down.delete(event.code));
    addEventListener('blur', () => this.#down.clear());

    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    for (const type of /** @type {const} */ ([
      'pointerdown',
      'pointermove',
      'pointerup',
      'pointercancel',
    ])) {
      canvas.addEventListener(type, (event) => this.#point(canvas, event));
    }
    for (const button of document.querySelectorAll('[data-code]')) {
      if (button instanceof HTMLElement) this.#standInForKey(button);
    }
  }

  /** @param {string} source @param {number} buttons @param {number} key */
  #press(source, buttons, key) {
    this.#pressed |= buttons & ~(this.#down.get(source)?.buttons ?? 0);
    this.#down.set(source, { buttons, key });
    if (key) this.#pressedKeys.add(key);
  }

  /** @param {HTMLCanvasElement} canvas @param {PointerEvent} event */
  #point(canvas, event) {
    if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
    const box = canvas.getBoundingClientRect();
    /** @param {number} part @param {number} size */
    const place = (part, size) => Math.max(0, Math.min(size - 1, Math.floor(part * size)));
    this.#pointer = [
      place((event.clientX - box.left) / box.width, canvas.width),
      place((event.clientY - box.top) / box.height, canvas.height),
    ];
    this.#press(
      'pointer',
      (event.buttons & 1 ? CLICK : 0) | (event.buttons & 2 ? RIGHT_CLICK : 0),
      0,
    );
  }

  /** @param {HTMLElement} button */
  #standInForKey(button) {
    const { code = '', key = code } = button.dataset;
    button.addEventListener('pointerdown', (event) => {
      event.preventDefault();
      button.releasePointerCapture(event.pointerId); // so that a thumb can slide to the next
    });
    for (const type of /** @type {const} */ (['pointerdown', 'pointerenter'])) {
      button.addEventListener(type, (event) => {
        if (event.buttons) this.#press(`button ${code}`, KEY_BUTTONS[code] ?? 0, hostKey(key));
      });
    }
    for (const type of ['pointerup', 'pointerleave', 'pointercancel']) {
      button.addEventListener(type, () => this.#down.delete(`button ${code}`));
    }
  }

  /**
   * The input for one step. A tap shorter than a frame counts as held for that step.
   * @param {Uint8Array} keys all zero; gets each host_key's state
   * @returns {number[]} the held and the pressed buttons, and the pointer's x and y
   */
  read(keys) {
    let held = this.#pressed | readGamepads();
    for (const { buttons, key } of this.#down.values()) {
      held |= buttons;
      if (key) keys[key] = KEY_HELD;
    }
    for (const key of this.#pressedKeys) keys[key] = KEY_HELD | KEY_PRESSED;
    const pressed = this.#pressed | (held & ~this.#lastHeld);
    this.#lastHeld = held;
    this.#pressed = 0;
    this.#pressedKeys.clear();
    return [held, pressed, ...this.#pointer];
  }
}
