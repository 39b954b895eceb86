// Queues a demo's samples so that they join up.

// In seconds: enough queued sound to ride out a late frame, and not so much that it lags.
const CUSHION = 0.05;
const LIMIT = 0.15;

export class Speaker {
  #context: AudioContext | undefined;
  #nextSample = 0;

  /** A browser allows sound only after a key or a click. */
  constructor(sampleRate: number, onAudible: () => void) {
    const wake = () => {
      this.#context ??= new AudioContext({ sampleRate });
      void this.#context.resume().then(onAudible);
    };
    addEventListener('keydown', wake);
    addEventListener('pointerup', wake);
  }

  queue(samples: Int16Array): void {
    const context = this.#context;
    if (context?.state !== 'running') return;
    const rate = context.sampleRate;
    const ahead = this.#nextSample / rate - context.currentTime;
    if (ahead > LIMIT) return;
    if (ahead <= 0) this.#nextSample = Math.round((context.currentTime + CUSHION) * rate);

    const buffer = context.createBuffer(1, samples.length, rate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#nextSample / rate);
    this.#nextSample += samples.length;
  }
}
