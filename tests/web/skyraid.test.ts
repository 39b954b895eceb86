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
  pixelsUnlike,
  press,
  printed,
  value,
} from './demo_page';

async function quit(page: Page): Promise<string> {
  await press(page, 'Escape');
  return printed(page);
}

test("Skyraid's autopilot ends with the desktop's hash", async (t) => {
  const page = await openDemo(t, 'demo=skyraid&headless&frames=3000&seed=7');
  assert.equal(await printed(page), desktop('skyraid', '--headless', '--frames=3000', '--seed=7'));
});

test("Skyraid, left alone in real time, has the desktop's hash and pixels", async (t) => {
  const page = await openDemo(t, 'stage=2&rate=pal');
  await grown(page, 'frames', 60);
  await page.keyboard.press('Escape');
  const output = await printed(page);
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

test('Skyraid rewinds to a frame that the desktop also reaches', async (t) => {
  const page = await openHeld(t, 'stage=1');
  await advance(page, 300);
  await hold(page, 'r', 30);
  const output = await quit(page);
  const frames = value(output, 'frames');
  assert.ok(Number(frames) <= 271, output);
  assert.equal(
    output,
    desktop('skyraid', '--headless', '--idle', '--stage=1', `--frames=${frames}`),
  );
});
