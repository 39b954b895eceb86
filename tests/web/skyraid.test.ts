// Skyraid in a browser, with a keyboard.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { shots } from './browser';
import {
  advance,
  desktop,
  grown,
  hold,
  openDemo,
  openHeld,
  picture,
  pixelsUnlike,
  reload,
  press,
  printed,
  value,
} from './demo_page';

async function quit(page: Page): Promise<string> {
  await press(page, 'Escape', 'y');
  return printed(page);
}

/** What the desktop's build prints when nobody plays. */
function idle(...options: string[]): string {
  return desktop('skyraid', '--headless', '--idle', ...options);
}

test("Skyraid's autopilot ends with the desktop's hash", async (t) => {
  const page = await openDemo(t, 'demo=skyraid&headless&frames=3000&seed=7');
  assert.equal(await printed(page), desktop('skyraid', '--headless', '--frames=3000', '--seed=7'));
});

test("Skyraid, left alone in real time, has the desktop's hash", async (t) => {
  const page = await openDemo(t, 'stage=2&rate=pal');
  await grown(page, 'frames', 60);
  // Keys that arrive within one frame count as pressed together.
  await page.keyboard.press('Escape');
  await grown(page, 'frames', 2);
  await page.keyboard.press('y');
  const output = await printed(page);
  assert.equal(output, idle('--stage=2', '--rate=pal', `--frames=${value(output, 'frames')}`));
});

test("Skyraid has the desktop's pixels, and rewinds to a frame that it reaches", async (t) => {
  const page = await openHeld(t, 'stage=1');
  await advance(page, 300);
  idle('--stage=1', '--frames=300', `--screenshot=${shots}/skyraid-desktop.png`);
  assert.equal(await pixelsUnlike(page, readFileSync(`${shots}/skyraid-desktop.png`)), 0);
  await hold(page, 'r', 30);
  assert.equal(await quit(page), idle('--stage=1', '--frames=270'));
});

test('Skyraid is flown with the keyboard', async (t) => {
  async function fly(left: string, right: string): Promise<string> {
    const page = await openHeld(t, '');
    await advance(page, 30);
    await page.keyboard.press('Enter');
    await page.keyboard.down('z');
    await advance(page, 120);
    for (const key of [left, right, right, left, left, right, right, left]) {
      await hold(page, key, 45);
    }
    if (left === 'a') await page.screenshot({ path: `${shots}/skyraid.png` });
    return quit(page);
  }
  const byArrows = await fly('ArrowLeft', 'ArrowRight');
  assert.equal(value(byArrows, 'scene'), 'play');
  assert.ok(Number(value(byArrows, 'score')) > 0, byArrows);
  assert.equal(await fly('a', 'd'), byArrows);
  assert.notEqual(await fly('d', 'a'), byArrows);
});

test('two at one keyboard each fly their own ship', async (t) => {
  const pictures = new Set();
  const page = await openHeld(t, 'two&stage=1');
  for (const key of ['a', 'ArrowLeft', 'F2']) {
    await advance(page, 120);
    await hold(page, key, 20);
    pictures.add(await picture(page));
    await reload(page);
  }
  assert.equal(pictures.size, 3);
});

test('Esc asks, and the game stands still until it has its answer', async (t) => {
  const page = await openHeld(t, 'stage=1');
  await advance(page, 60);
  const playing = await picture(page);
  await press(page, 'Escape');
  await advance(page, 60);
  await page.screenshot({ path: `${shots}/skyraid-question.png` });
  assert.notEqual(await picture(page), playing);
  await press(page, 'Escape');
  await advance(page, 39);
  assert.equal(await quit(page), idle('--stage=1', '--frames=100'));

  await reload(page, () => page.getByRole('button', { name: 'Play again' }).click());
  await advance(page, 60);
  assert.equal(await picture(page), playing);
});

test('after a pause of 6 s, R for 4 s undoes 4 s of play', async (t) => {
  const page = await openHeld(t, 'stage=1');
  await advance(page, 300);
  await press(page, 'Enter');
  await advance(page, 360);
  await press(page, 'Enter');
  await advance(page, 30);
  await hold(page, 'r', 240);
  const output = await quit(page);
  const frames = Number(value(output, 'frames'));
  assert.ok(Math.abs(frames - (300 + 30 - 240)) <= 2, output); // pausing and resuming take a step each
  assert.equal(output, idle('--stage=1', `--frames=${frames}`));
});

test('R rewinds on a Russian layout', async (t) => {
  const page = await openHeld(t, 'stage=1');
  await advance(page, 120);
  const keyboard = await page.context().newCDPSession(page);
  const key = { key: 'к', code: 'KeyR', windowsVirtualKeyCode: 82 };
  await keyboard.send('Input.dispatchKeyEvent', { type: 'keyDown', ...key });
  await advance(page, 50);
  await keyboard.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key });
  assert.equal(await quit(page), idle('--stage=1', '--frames=70'));
});
