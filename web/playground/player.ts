// Runs the game in real time, shows it, and moves it along its timeline.
import { Controls } from '../common/controls';
import { element, setText } from '../common/dom';
import { Engine, type Work } from './engine';
import { Output } from './panels';
import { showSpeech } from './speech';
import { Timeline } from './timeline';
import type { Candidate, Message, ScriptFile, Source, Update, View } from './types';

/** Figures that change at every frame cannot be read, and cost a phone its frame rate. */
const FRAMES_PER_PANEL_UPDATE = 4;

/** Each state, with the words that the picture shows for it. */
const BADGES = {
  playing: '',
  paused: 'Paused',
  failed: 'Stopped by an error',
  ended: 'The script has ended',
  empty: 'Not running',
};
type State = keyof typeof BADGES;

export interface PlayerListener {
  onTasks(view: View): void;
  /** A run-time error has stopped the game, one frame before it. */
  onError(error: Message): void;
  onResume(): void;
  onEnd(): void;
  /** The engine had to be ended, and the game with it. */
  onLost(cause: unknown): void;
  onRestart(): void;
}

export class Player {
  #canvas = element('screen', HTMLCanvasElement);
  #controls = new Controls(this.#canvas, this.#canvas);
  #timeline = new Timeline(() => this.#state !== 'empty' && this.#become('paused'));
  #output = new Output();
  #engine: Engine;
  #listener: PlayerListener;
  #state: State = 'empty';
  #view: View | undefined;
  #panelsFrame = 0;
  #isAdventure = false;
  #needsReset = true;

  constructor(listener: PlayerListener) {
    this.#listener = listener;
    this.#engine = new Engine((cause) => {
      this.#needsReset = true;
      this.#become('empty');
      listener.onLost(cause);
    });
    element('play', HTMLElement).onclick = () => this.#playOrPause();
    element('skip', HTMLElement).onclick = () => this.#answer((api) => api.skip());
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    void this.#run();
  }

  get hasGame(): boolean {
    return this.#state !== 'empty';
  }

  get isPaused(): boolean {
    return this.#state === 'paused';
  }

  /** Ends the game, to make way for another project. */
  close(isAdventure: boolean): void {
    this.#isAdventure = isAdventure;
    this.#needsReset = true;
    this.#timeline.reset();
    this.#output.dropAfter(-1);
    this.#become('empty');
  }

  /** Has the game go on in this code, or start in it. If that fails, the old code stays. */
  async edit(source: Source, restarts: boolean): Promise<Update | undefined> {
    const update = await this.#engine.call(async (api) => {
      if (this.#needsReset) {
        this.#needsReset = false;
        await api.reset(this.#isAdventure, matchMedia('(pointer: coarse)').matches);
      }
      await api.setPictureWidth(this.#pictureWidth);
      return api.edit(source, restarts);
    });
    if (!update) return undefined;
    if (update.hasBegun) {
      this.#timeline.reset();
      this.#output.dropAfter(-1);
    } else if (update.ok) {
      this.#timeline.noteEdit(update.view.frame);
    }
    this.#show(update);
    // The edit may have mended the error that stopped the game.
    const plays = update.hasBegun || (update.ok && ['failed', 'ended'].includes(this.#state));
    this.#become(!update.view.hasGame ? 'empty' : plays ? 'playing' : this.#state);
    return update;
  }

  async complete(files: ScriptFile[], file: number, position: number): Promise<Candidate[]> {
    return (await this.#engine.call((api) => api.complete(files, file, position))) ?? [];
  }

  get #pictureWidth(): number {
    return this.#canvas.clientWidth * devicePixelRatio;
  }

  #resize(): void {
    if (this.hasGame) void this.#engine.call((api) => api.setPictureWidth(this.#pictureWidth));
  }

  #become(state: State): void {
    if (state !== this.#state && state === 'playing') {
      this.#controls.read(); // what was pressed meanwhile is not meant for now
      this.#listener.onResume();
    }
    this.#state = document.body.dataset.state = state;
    const button = element('play', HTMLElement);
    button.ariaLabel = button.title = state === 'playing' ? 'Pause' : 'Play';
    setText(element('badge', HTMLElement), BADGES[state]);
    this.#showPanels();
  }

  #playOrPause(): void {
    if (this.#state === 'empty' || this.#state === 'ended') this.#listener.onRestart();
    else this.#become(this.#state === 'playing' ? 'paused' : 'playing');
  }

  /** An answer is input for the next frame, so the game must go on. */
  #answer(give: Work<void>): void {
    if (!this.hasGame) return;
    void this.#engine.call(give);
    this.#become('playing');
    this.#canvas.focus({ preventScroll: true });
  }

  #show({ view, picture, size, messages }: Update): void {
    const canvas = this.#canvas;
    this.#view = view;
    this.#controls.size = size;
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      Object.assign(canvas, { width: picture.width, height: picture.height });
    }
    canvas.classList.toggle('adventure', this.#isAdventure && view.hasGame);
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
    showSpeech(view, (index) => this.#answer((api) => api.pick(index)));
    element('skip', HTMLElement).hidden = !view.inCutscene;
    this.#output.add(messages);
    const isDue = Math.abs(view.frame - this.#panelsFrame) >= FRAMES_PER_PANEL_UPDATE;
    if (isDue || this.#state !== 'playing') this.#showPanels();
  }

  #showPanels(): void {
    if (!this.#view) return;
    this.#panelsFrame = this.#view.frame;
    this.#timeline.show(this.#view);
    // What was printed just before an error helps to find its cause.
    this.#output.show(this.#state === 'failed' ? Infinity : this.#view.frame);
    this.#listener.onTasks(this.#view);
  }

  async #advance(ms: number): Promise<void> {
    const input = this.#controls.read();
    const frame = this.#view?.frame ?? 0;
    this.#output.dropAfter(frame);
    this.#timeline.notePlayFrom(frame);
    const update = await this.#engine.call((api) => api.advance(ms, input));
    if (!update || !this.hasGame) return;
    this.#show(update);
    if (update.view.hasEnded) {
      this.#become('ended');
      this.#listener.onEnd();
    } else if (!update.ok && update.error) {
      this.#become('failed');
      this.#listener.onError(update.error);
    }
  }

  async #seek(frame: number): Promise<void> {
    const update = await this.#engine.call((api) => api.seek(frame));
    if (update && this.hasGame) this.#show(update);
  }

  async #run(): Promise<never> {
    for (let last = performance.now(); ;) {
      const now = await new Promise(requestAnimationFrame);
      const wanted = this.#timeline.takeWantedFrame();
      if (wanted !== undefined) await this.#seek(wanted);
      else if (this.#state === 'playing') await this.#advance(Math.max(0, now - last));
      last = now;
    }
  }
}
