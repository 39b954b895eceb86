// Loads the demo that the address names, and gives window.c its picture and sound.
'use strict';

const DEMOS = ['skyraid', 'adventure'];

// In seconds: enough queued sound to ride out a late frame, and not so much that it lags.
const AUDIO_CUSHION = 0.05;
const AUDIO_LIMIT = 0.15;

/** @template {Element} T @param {string} id @param {new () => T} type @returns {T} */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  #nextSample = 0;

  /** A browser allows sound only after a key or a click. @param {number} sampleRate */
  constructor(sampleRate) {
    const wake = () => {
      this.#context ??= new AudioContext({ sampleRate });
      this.#context.resume().then(() => element('hint', HTMLElement).classList.add('done'));
    };
    addEventListener('keydown', wake);
    addEventListener('pointerup', wake);
  }

  /** @param {Int16Array} samples */
  queue(samples) {
    const context = this.#context;
    if (context?.state !== 'running') return;
    const rate = context.sampleRate;
    const ahead = this.#nextSample / rate - context.currentTime;
    if (ahead > AUDIO_LIMIT) return;
    if (ahead <= 0) this.#nextSample = Math.round((context.currentTime + AUDIO_CUSHION) * rate);

    const buffer = context.createBuffer(1, samples.length, rate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#nextSample / rate);
    this.#nextSample += samples.length;
  }
}

class Page {
  #canvas = element('screen', HTMLCanvasElement);
  #controls = new Controls(this.#canvas);
  #image = new ImageData(1, 1);
  /** @type {Speaker | undefined} */
  #speaker;

  /** @param {number} width @param {number} height @param {boolean} hidePointer @param {number} sampleRate */
  open(width, height, hidePointer, sampleRate) {
    Object.assign(this.#canvas, { width, height });
    this.#canvas.style.cursor = hidePointer ? 'none' : 'crosshair';
    this.#image = new ImageData(width, height);
    this.#speaker = new Speaker(sampleRate);
    new ResizeObserver(() => this.#fit()).observe(element('stage', HTMLElement));
  }

  /** Scales by a whole number of the display's own pixels, so that all come out the same size. */
  #fit() {
    const { clientWidth, clientHeight } = element('stage', HTMLElement);
    const { width, height, style } = this.#canvas;
    const room = Math.min(clientWidth / width, clientHeight / height) * devicePixelRatio;
    style.width = `${(width * (Math.floor(room) || room)) / devicePixelRatio}px`;
  }

  /** @param {Uint8Array} keys */
  readInput(keys) {
    return this.#controls.read(keys);
  }

  /** @param {Uint32Array} pixels each 0xRRGGBB */
  present(pixels) {
    const view = new DataView(this.#image.data.buffer);
    for (let i = 0; i < pixels.length; i++) view.setUint32(4 * i, (pixels[i] << 8) | 0xff);
    this.#canvas.getContext('2d')?.putImageData(this.#image, 0, 0);
  }

  /** @param {Int16Array} samples */
  queueSound(samples) {
    this.#speaker?.queue(samples);
  }
}

/** @param {string} line */
function printLine(line) {
  element('output', HTMLElement).append(`${line}\n`);
}

/** @param {number} status */
function showEnd(status) {
  document.body.dataset.status = String(status);
  element('ending', HTMLElement).hidden = false;
  element('again', HTMLButtonElement).focus();
}

/** @param {unknown} cause */
function showFailure(cause) {
  printLine(String(cause));
  showEnd(1);
}

/** `?demo=skyraid&stage=2&headless` runs `skyraid --stage=2 --headless`. */
function loadDemo() {
  const query = new URLSearchParams(location.search);
  const demo = query.get('demo') ?? DEMOS[0];
  query.delete('demo');
  element('again', HTMLButtonElement).onclick = () => location.reload();
  element('fill', HTMLButtonElement).onclick = () => {
    element('stage', HTMLElement).requestFullscreen?.();
    element('screen', HTMLElement).focus();
  };
  if (!DEMOS.includes(demo)) {
    showFailure(`There is no demo '${demo}'. They are: ${DEMOS.join(', ')}`);
    return;
  }
  document.body.dataset.demo = demo;
  const link = element(demo, HTMLAnchorElement);
  link.setAttribute('aria-current', 'page');
  document.title = `${link.textContent} · Ticklet`;

  const script = document.createElement('script');
  script.src = `${demo}.js`;
  script.onerror = () => showFailure(`${demo}.js is missing from the page's folder`);
  script.onload = () => {
    /** What Emscripten made of the demo. @type {(module: object) => Promise<unknown>} */
    const runDemo = Reflect.get(window, 'runDemo');
    runDemo({
      page: new Page(),
      arguments: [...query].map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`)),
      stdin: () => null,
      print: printLine,
      printErr: printLine,
      onExit: showEnd,
      onAbort: () => showEnd(1),
    }).catch(showFailure);
  };
  document.head.append(script);
}

loadDemo();
