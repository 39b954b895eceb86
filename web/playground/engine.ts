// The page's side of the worker: one call at a time, and an end to a call that takes too long.
import { type Remote, wrap } from 'comlink';
import workerSource from 'worker-source';
import type { Api } from './worker';

const PATIENCE_SECONDS = 5;

// A page that is opened from the disk may not load a worker from a file.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));

export type Work<T> = (api: Remote<Api>) => Promise<T>;

interface Running {
  worker: Worker;
  /** Rejects if the engine cannot be loaded. */
  api: Promise<{ remote: Remote<Api> }>;
}

function startWorker(): Running {
  const worker = new Worker(workerUrl);
  const remote = wrap<Api>(worker);
  const api: Running['api'] = new Promise((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message));
    remote.open().then(() => resolve({ remote }), reject);
  });
  return { worker, api };
}

export class Engine {
  #running: Running | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #onLost: (cause: unknown) => void;

  /** After `onLost` the game is gone, and the next call gets a new worker. */
  constructor(onLost: (cause: unknown) => void) {
    this.#onLost = onLost;
  }

  /** Gives undefined if the worker was lost. */
  call<T>(work: Work<T>): Promise<T | undefined> {
    const result = this.#queue.then(() => this.#watch(work));
    this.#queue = result;
    return result;
  }

  async #watch<T>(work: Work<T>): Promise<T | undefined> {
    let timer = 0;
    try {
      this.#running ??= startWorker();
      const { remote } = await this.#running.api;
      const deadline = new Promise<never>((_, reject) => {
        const cause = `one frame took more than ${PATIENCE_SECONDS} seconds`;
        timer = setTimeout(() => reject(new Error(cause)), PATIENCE_SECONDS * 1000);
      });
      return await Promise.race([work(remote), deadline]);
    } catch (cause) {
      this.#running?.worker.terminate();
      this.#running = undefined;
      this.#onLost(cause);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }
}
