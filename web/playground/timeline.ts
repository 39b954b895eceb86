// The slider that moves the game through its past, with a tick at each edit.
import { element, make, setText, showEach } from '../common/dom';
import type { View } from './types';

const FRAMES_PER_SECOND = 60;

/** A longer past would make the slider too coarse to find a moment. */
const MOST_FRAMES = 60 * FRAMES_PER_SECOND;

export class Timeline {
  #slider = element('timeline', HTMLInputElement);
  #wantedFrame: number | undefined;
  /** The frames after which the code changed. */
  #edits: number[] = [];

  constructor(onGrab: () => void) {
    this.#slider.onpointerdown = onGrab;
    this.#slider.oninput = () => {
      this.#wantedFrame = this.#slider.valueAsNumber;
      onGrab();
    };
  }

  /** The frame to which the slider has been moved since the last call, if any. */
  takeWantedFrame(): number | undefined {
    const frame = this.#wantedFrame;
    this.#wantedFrame = undefined;
    return frame;
  }

  reset(): void {
    this.#edits = [];
    this.#wantedFrame = undefined;
  }

  noteEdit(frame: number): void {
    this.#edits.push(frame);
  }

  /** A game that plays on from before an edit takes the new code at once. */
  notePlayFrom(frame: number): void {
    this.#edits = [...new Set(this.#edits.map((edit) => Math.min(edit, frame)))];
  }

  show({ hasGame, frame, oldest, newest }: View): void {
    const min = Math.min(frame, Math.max(oldest, newest - MOST_FRAMES));
    const share = (at: number) => `${newest > min ? (at - min) / (newest - min) : 0}`;
    const time = `${(frame / FRAMES_PER_SECOND).toFixed(2)} s`;
    Object.assign(this.#slider, { min, max: newest, disabled: !hasGame, ariaValueText: time });
    if (this.#wantedFrame === undefined) this.#slider.valueAsNumber = frame;
    this.#slider.style.setProperty('--at', share(this.#slider.valueAsNumber));
    setText(element('time', HTMLElement), time);
    showEach(
      element('edits', HTMLElement),
      this.#edits.filter((edit) => edit >= min),
      () => make('i', ''),
      (tick, edit) => tick.style.setProperty('--at', share(edit)),
    );
  }
}
