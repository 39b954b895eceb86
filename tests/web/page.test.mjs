import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { advance, desktop, ending, grown, open, pixelsUnlike, shots, watched } from './browser.mjs';

/** @typedef {import('playwright-core').Page} Page */

/** One value from a demo's last line. @param {string} output @param {string} name */
function value(output, name) {
  const found = new RegExp(`\\b${name}=(\\S+)`).exec(output);
  assert.ok(found, `no ${name} in: ${output}`);
  return found[1];
}

/** @param {Page} page */
async function quitSkyraid(page) {
  await page.keyboard.press('Escape');
  const { status, output } = await ending(page);
  assert.equal(status, 0, output);
  return output;
}

/** Half a second must be heard, in buffers that join up. @param {Page} page */
async function hearsSound(page) {
  await page.waitForFunction(() => Reflect.get(window, 'watched').peak > 0.01);
  await grown(page, 'samples', 24_000);
  await grown(page, 'seams', 10);
  assert.ok((await watched(page)).peak <= 1);
}

test("Skyraid's autopilot ends with the desktop's hash", async (t) => {
  const page = await open(t, 'demo=skyraid&headless&frames=3000&seed=7');
  assert.deepEqual(await ending(page), {
    status: 0,
    output: desktop('skyraid', '--headless', '--frames=3000', '--seed=7'),
  });
});

test("Skyraid, left alone in real time, has the desktop's hash and pixels", async (t) => {
  const page = await open(t, 'stage=2&rate=pal');
  await grown(page, 'frames', 60);
  const output = await quitSkyraid(page);
  const expected = desktop(
    'skyraid',
    '--headless',
    '--idle',
    '--stage=2',
    '--rate=pal',
    `--frames=${value(output, 'frames')}`,
    `--screenshot=${shots}/skyraid-desktop.png`,
  );
  assert.equal(value(output, 'hash'), value(expected, 'hash'));
  assert.equal(await pixelsUnlike(page, readFileSync(`${shots}/skyraid-desktop.png`)), 0);
});

/** Presses a held page's quit key, which takes a frame. @param {Page} page @param {string} key */
async function quitHeld(page, key) {
  await page.keyboard.press(key);
  await advance(page, 1);
  const { status, output } = await ending(page);
  assert.equal(status, 0, output);
  return output;
}

/** @param {Page} page @param {string} key @param {number} frames */
async function hold(page, key, frames) {
  await page.keyboard.down(key);
  await advance(page, frames);
  await page.keyboard.up(key);
}

test('Skyraid is flown with the keyboard', async (t) => {
  /** @param {string} left @param {string} right */
  async function fly(left, right) {
    const page = await open(t, '', { held: true });
    await advance(page, 30);
    await page.keyboard.press('Enter');
    await page.keyboard.down('z');
    await advance(page, 120);
    for (const key of [left, right, right, left, left, right, right, left])
      await hold(page, key, 45);
    if (left === 'a') await page.screenshot({ path: `${shots}/skyraid.png` });
    return quitHeld(page, 'Escape');
  }
  const byArrows = await fly('ArrowLeft', 'ArrowRight');
  assert.equal(value(byArrows, 'scene'), 'play');
  assert.ok(Number(value(byArrows, 'score')) > 0, byArrows);
  assert.equal(await fly('a', 'd'), byArrows);
  assert.notEqual(await fly('d', 'a'), byArrows);
});

test('Skyraid rewinds to a frame that the desktop also reaches', async (t) => {
  const page = await open(t, 'stage=1', { held: true });
  await advance(page, 300);
  await hold(page, 'r', 30);
  const output = await quitHeld(page, 'Escape');
  const frames = value(output, 'frames');
  assert.ok(Number(frames) <= 271, output);
  assert.equal(
    output,
    desktop('skyraid', '--headless', '--idle', '--stage=1', `--frames=${frames}`),
  );
});

test('Skyraid starts from the buttons on a phone, is heard, and plays again', async (t) => {
  const page = await open(t, '', {
    viewport: { width: 390, height: 760 },
    deviceScaleFactor: 3,
    hasTouch: true,
    isMobile: true,
  });
  await grown(page, 'frames', 30);
  await page.tap('[data-code=Enter]');
  await hearsSound(page);
  await grown(page, 'frames', 40);
  await page.screenshot({ path: `${shots}/skyraid-phone.png`, scale: 'css' });
  assert.equal(value(await quitSkyraid(page), 'scene'), 'play');

  await page.getByText('Play again').tap();
  await page.waitForSelector('body:not([data-status])');
  await grown(page, 'frames', 2);
});

test("the adventure's walkthrough says and ends as on the desktop", async (t) => {
  assert.deepEqual(await ending(await open(t, 'demo=adventure&headless')), {
    status: 0,
    output: desktop('adventure', '--headless'),
  });
});

test("the adventure is played through with the mouse, to the desktop's hash", async (t) => {
  const walkthrough = readFileSync('demos/adventure/walkthrough.clicks', 'utf8');
  const page = await open(t, 'demo=adventure', { held: true });
  await page.screenshot(); // lays the canvas out
  const box = await page.locator('#screen').boundingBox();
  assert.ok(box);
  const scale = box.width / 320;
  for (const [, action, a, b] of walkthrough.matchAll(/^(\w+) (\d+) ?(\d*)/gm)) {
    if (action === 'click') {
      await page.mouse.click(box.x + (Number(a) + 0.5) * scale, box.y + (Number(b) + 0.5) * scale);
    } else if (action === 'pick') {
      await page.screenshot({ path: `${shots}/adventure.png` });
      await page.keyboard.press(a);
    }
    await advance(page, action === 'wait' ? Number(a) : 1);
  }
  const output = await quitHeld(page, 'q');
  writeFileSync(`${shots}/played.clicks`, `${walkthrough}wait 1\n`);
  assert.equal(
    value(output, 'hash'),
    value(desktop('adventure', `--clicks=${shots}/played.clicks`), 'hash'),
  );
});

test('the adventure is reached by its link, and heard', async (t) => {
  const page = await open(t, '');
  await page.click('#adventure');
  await page.waitForSelector('body[data-demo=adventure]');
  await grown(page, 'frames', 60);
  const box = await page.locator('#screen').boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + (box.width * 264) / 320, box.y + box.height / 2); // the locked door
  await hearsSound(page);
});

test('a bad address is explained, as text', async (t) => {
  const option = await ending(await open(t, 'stage=<b>4'));
  assert.equal(option.status, 2);
  assert.match(option.output, /--stage takes 1\|2\|3\|4, not '<b>4'/);
  assert.deepEqual(await ending(await open(t, 'demo=../other')), {
    status: 1,
    output: "There is no demo '../other'. They are: skyraid, adventure\n",
  });
});
