// Opens the page from its file in headless Chromium, and watches what it draws and plays.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {{frames: number, samples: number, peak: number, seams: number}} Watched */

const build = resolve(process.env.BUILD ?? 'build');
export const shots = `${build}/web-test`;
mkdirSync(shots, { recursive: true });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'],
});
after(() => browser.close());

/** Runs in the page. Counts pictures, and listens to each buffer on its way to the speakers. */
function watch() {
  /** @type {Watched} */
  const watched = { frames: 0, samples: 0, peak: 0, seams: 0 };
  Reflect.set(window, 'watched', watched);

  const { putImageData } = CanvasRenderingContext2D.prototype;
  /** @param {ImageData} image @param {number} x @param {number} y */
  CanvasRenderingContext2D.prototype.putImageData = function (image, x, y) {
    watched.frames++;
    Reflect.apply(putImageData, this, [image, x, y]);
  };

  const connected = new WeakSet();
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = new Proxy(connect, {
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
      this.onended = () => {
        watched.samples += buffer.length;
        watched.peak = Math.max(watched.peak, ...buffer.getChannelData(0));
      };
    }
    start.call(this, when);
  };
}

/** Runs in the page. Its animation frames then come only when a test asks, so input is exact. */
function holdFrames() {
  let now = 0;
  /** @type {(callback: FrameRequestCallback) => void} */
  let offer;
  /** @returns {Promise<FrameRequestCallback>} */
  const expect = () =>
    new Promise((resolve) => {
      offer = resolve;
    });
  let request = expect();
  window.requestAnimationFrame = (callback) => {
    offer(callback);
    return 0;
  };
  Reflect.set(window, 'advance', async (/** @type {number} */ frames) => {
    do {
      const callback = await request;
      request = expect();
      const steps = Math.min(frames, 4); // the pacer drops the time of a longer gap
      callback((now += (steps * 1000) / 60));
      frames -= steps;
    } while (frames > 0);
  });
}

/** Lets a held page run so many steps. @param {Page} page @param {number} frames */
export function advance(page, frames) {
  return page.evaluate((frames) => Reflect.get(window, 'advance')(frames), frames);
}

/**
 * The test fails if the page throws, logs an error or asks for anything but its own files.
 * @param {import('node:test').TestContext} test
 * @param {string} query
 * @param {import('playwright-core').BrowserContextOptions & {held?: boolean}} [options]
 */
export async function open(test, query, { held = false, ...device } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    ...device,
    offline: true,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on(
    'request',
    (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(watch);
  if (held) await page.addInitScript(holdFrames);
  await page.goto(`${pathToFileURL(`${build}/web/index.html`)}?${query}`);
  if (held) await advance(page, 0); // the first frame only starts the clock
  return page;
}

/** @param {Page} page @returns {Promise<Watched>} */
export function watched(page) {
  return page.evaluate(() => Reflect.get(window, 'watched'));
}

/** Waits for a count to grow by so much. @param {Page} page @param {keyof Watched} what @param {number} more */
export async function grown(page, what, more) {
  const goal = (await watched(page))[what] + more;
  await page.waitForFunction(({ what, goal }) => Reflect.get(window, 'watched')[what] >= goal, {
    what,
    goal,
  });
}

/** Waits for the demo to exit. @param {Page} page */
export async function ending(page) {
  await page.waitForSelector('body[data-status]');
  return {
    status: Number(await page.getAttribute('body', 'data-status')),
    output: (await page.textContent('#output')) ?? '',
  };
}

/** Runs the desktop's build of a demo. @param {string} demo @param {string[]} options */
export function desktop(demo, ...options) {
  return execFileSync(`${build}/bin/${demo}`, options, { encoding: 'utf8', input: '' });
}

/**
 * How many pixels of the canvas differ from a screenshot of the desktop's, at any whole scale.
 * @param {Page} page @param {Buffer} png
 */
export function pixelsUnlike(page, png) {
  return page.evaluate(async (base64) => {
    const image = new Image();
    image.src = `data:image/png;base64,${base64}`;
    await image.decode();
    const screen = /** @type {HTMLCanvasElement} */ (document.getElementById('screen'));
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
