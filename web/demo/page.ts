// What demos/host/web calls: the picture, the input, the sound, the answers on offer and the saves.
import { Controls, type Input } from '../common/controls';
import { element, make, putPixels, setText } from '../common/dom';
import { Speaker } from './speaker';
import { recall, store } from './storage';
import { followStick, holdKey } from './touch';

const MUTE_KEY = 'm'.charCodeAt(0);

export class Page {
  store = store;
  recall = recall;

  #canvas = element('screen', HTMLCanvasElement);
  #answers = element('answers', HTMLElement);
  #controls = new Controls(this.#canvas, window);
  #touchScreen = matchMedia('(pointer: coarse)');
  #speaker: Speaker | undefined;

  constructor(functionKeys: readonly string[]) {
    this.#controls.functionKeys = functionKeys;
    followStick(element('stick', HTMLElement), this.#controls);
    for (const button of document.querySelectorAll<HTMLElement>('[data-holds]')) {
      holdKey(button, button.dataset.holds ?? '', this.#controls);
    }
    for (const button of document.querySelectorAll<HTMLElement>('[data-taps]')) {
      this.#tapOnClick(button, button.dataset.taps ?? '');
    }
  }

  /** The focus goes back to the game, or its Space and Enter would work the button again. */
  #tapOnClick(button: HTMLElement, code: string): HTMLElement {
    button.onclick = () => {
      this.#controls.tapKey(code);
      this.#canvas.focus({ preventScroll: true });
    };
    return button;
  }

  open(width: number, height: number, hidePointer: boolean, sampleRate: number): void {
    Object.assign(this.#canvas, { width, height });
    this.#controls.size = { width, height };
    this.#canvas.style.cursor = hidePointer ? 'none' : 'crosshair';
    document.body.style.setProperty('--shape', `${width} / ${height}`);
    this.#speaker = new Speaker(sampleRate, () =>
      element('hint', HTMLElement).classList.add('done'),
    );
    new ResizeObserver(() => this.#fit()).observe(element('stage', HTMLElement));
    this.#fit();
    element('loading', HTMLElement).hidden = true;
  }

  /**
   * Scales by a whole number of the display's own pixels, so that all come out the same size. A
   * phone's pixels are too small for that to show, and it has no room to spare.
   */
  #fit(): void {
    const { clientWidth, clientHeight } = element('stage', HTMLElement);
    const { width, height, style } = this.#canvas;
    const room = Math.min(clientWidth / width, clientHeight / height) * devicePixelRatio;
    const scale = this.#touchScreen.matches ? room : Math.floor(room) || room;
    style.width = `${(width * scale) / devicePixelRatio}px`;
  }

  readInput(): Input & { isTouch: boolean } {
    const input = this.#controls.read();
    if (input.pressedKeys.includes(MUTE_KEY)) {
      const mute = element('mute', HTMLElement);
      mute.setAttribute('aria-pressed', String(mute.getAttribute('aria-pressed') !== 'true'));
    }
    return { ...input, isTouch: this.#touchScreen.matches };
  }

  present(pixels: Uint32Array): void {
    putPixels(this.#canvas, pixels);
  }

  /** Each answer is a button that presses its number's key. Rows come in order, from 0. */
  showAnswer(row: number, text: string): void {
    const button =
      this.#answers.children[row] ??
      this.#answers.appendChild(this.#tapOnClick(make('button', ''), `Digit${row + 1}`));
    setText(button, text);
  }

  endAnswers(count: number): void {
    while (this.#answers.children.length > count) this.#answers.lastElementChild?.remove();
  }

  queueSound(samples: Int16Array): void {
    this.#speaker?.queue(samples);
  }
}
