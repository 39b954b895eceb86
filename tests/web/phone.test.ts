// Both demos on a touch screen.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { phone, shots } from './browser';
import { advance, hold, loudness, openHeld, picture, placeOf, reload } from './demo_page';

const SCREENS = [
  [390, 844],
  [844, 390],
  [320, 568],
  [568, 320],
];
const FINGER = 44;

/** Runs in the page. Names each control that a finger would miss, and a picture that is small. */
function faultsOfLayout(finger: number): string[] {
  const parts = [...document.querySelectorAll('canvas, #stick, [role=button], button, a')]
    .filter((part) => part.checkVisibility())
    .map((part) => ({
      name: part.id || part.textContent,
      box: part.getBoundingClientRect(),
      part,
    }));
  const { clientWidth, clientHeight } = document.documentElement;
  return parts.flatMap(({ name, box, part }) => {
    const touches = parts.find(
      ({ box: other }) =>
        other !== box &&
        other.left < box.right + 3 &&
        box.left < other.right + 3 &&
        other.top < box.bottom + 3 &&
        box.top < other.bottom + 3,
    );
    const least = name === 'screen' ? 270 : finger;
    return [
      (box.left < 0 ||
        box.top < 0 ||
        box.right > clientWidth + 0.5 ||
        box.bottom > clientHeight + 0.5) &&
        `${name} is off the screen`,
      (box.width < least || box.height < finger) && `${name} is too small`,
      part.scrollWidth > part.clientWidth + 1 && `${name} does not fit its box`,
      touches && `${name} touches ${touches.name}`,
    ].filter((fault) => typeof fault === 'string');
  });
}

async function tap(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name, exact: true }).tap();
  await advance(page, 1);
}

/** On each screen, with and without full screen, all these controls must be there to hit. */
async function fitsEachScreen(page: Page, shot: string, controls: string[]): Promise<void> {
  const faults = [];
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    for (const isFull of [false, true]) {
      const layout = `${width}x${height}${isFull ? '-full' : ''}`;
      await page.screenshot({ path: `${shots}/${shot}-${layout}.png` });
      const shown = await page.getByRole('button').allTextContents();
      const missing = controls.filter((name) => !shown.includes(name));
      const found = [
        ...missing.map((name) => `no ${name}`),
        ...(await page.evaluate(faultsOfLayout, FINGER)),
      ];
      faults.push(...found.map((fault) => `${layout}: ${fault}`));
      await page.tap('#fill');
      await page.waitForFunction((was) => !!document.fullscreenElement !== was, isFull, {
        polling: 20,
      });
    }
  }
  assert.deepEqual(faults, []);
}

/** Holds a finger on each, so far across and down it, for so many steps. */
async function touch(
  page: Page,
  frames: number,
  ...fingers: [string, number, number][]
): Promise<void> {
  const touchPoints = [];
  for (const [id, [selector, across, down]] of fingers.entries()) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box);
    touchPoints.push({ id, x: box.x + box.width * across, y: box.y + box.height * down });
  }
  const screen = await page.context().newCDPSession(page);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
  await advance(page, frames);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

async function talkToMaren(page: Page): Promise<void> {
  await advance(page, 60);
  await page.touchscreen.tap(...(await placeOf(page, 76, 110)));
  await advance(page, 420);
}

test("Skyraid's picture and controls fit each screen", async (t) => {
  const page = await openHeld(t, 'stage=1', phone(390, 844));
  await hold(page, 'z', 270);
  await fitsEachScreen(page, 'skyraid', [
    'Start',
    'Rewind',
    'Slow',
    'Fire',
    'Tasks',
    'Mute',
    'Full screen',
  ]);
  assert.ok(await page.isVisible('#stick'));
});

test("the adventure's picture, tools and answers fit each screen", async (t) => {
  const page = await openHeld(t, 'demo=adventure&german', phone(390, 844));
  await talkToMaren(page);
  const answers = await page.locator('#answers button').allTextContents();
  assert.equal(answers.length, 3);
  await fitsEachScreen(page, 'adventure', [
    ...answers,
    'Save',
    'Load',
    'EN/DE',
    'Mute',
    'Full screen',
  ]);
});

test('a thumb between Up and Right flies a diagonal, while another fires', async (t) => {
  const page = await openHeld(t, 'stage=1', phone(844, 390));
  async function after(flight: () => Promise<void>): Promise<string> {
    await advance(page, 150);
    await flight();
    await advance(page, 10);
    const seen = await picture(page);
    await reload(page);
    return seen;
  }
  const byKeys = await after(async () => {
    for (const key of ['z', 'ArrowUp']) await page.keyboard.down(key);
    await hold(page, 'ArrowRight', 30);
    for (const key of ['z', 'ArrowUp']) await page.keyboard.up(key);
  });
  assert.equal(
    await after(() =>
      touch(page, 30, ['#stick', 0.8, 0.2], ['text="Fire" >> visible=true', 0.5, 0.5]),
    ),
    byKeys,
  );
  assert.notEqual(
    await after(() =>
      touch(page, 30, ['#stick', 0.5, 0.1], ['text="Fire" >> visible=true', 0.5, 0.5]),
    ),
    byKeys,
  );
});

test('touch starts Skyraid, shows the tasks and mutes', async (t) => {
  const page = await openHeld(t, '', phone(390, 844));
  await advance(page, 30);
  await tap(page, 'Start');
  await advance(page, 150);
  assert.ok((await loudness(page, 30)) > 0.01);
  await tap(page, 'Mute');
  assert.equal(await page.getAttribute('#mute', 'aria-pressed'), 'true');
  await advance(page, 90); // the notes that had begun die away
  assert.ok((await loudness(page, 15)) < 0.001);

  await tap(page, 'Start');
  await advance(page, 10);
  const paused = await picture(page);
  await tap(page, 'Tasks');
  await page.screenshot({ path: `${shots}/skyraid-tasks.png` });
  assert.notEqual(await picture(page), paused);
  await tap(page, 'Tasks');
  assert.equal(await picture(page), paused);
});

test('touch answers Maren, saves, loads and mutes', async (t) => {
  const page = await openHeld(t, 'demo=adventure', phone(390, 844));
  const answers = () => page.locator('#answers button').allTextContents();
  await talkToMaren(page);
  await page.screenshot({ path: `${shots}/adventure-answers.png` });
  await tap(page, 'Why is the light out?');
  await advance(page, 300);
  await tap(page, 'Save');
  await reload(page);
  await tap(page, 'Load');
  assert.deepEqual(await answers(), ['Where did you last have the key?', 'Back soon.']);
  await tap(page, 'Back soon.');
  assert.deepEqual(await answers(), []);

  assert.ok((await loudness(page, 15)) > 0.01);
  await tap(page, 'Mute');
  assert.equal(await loudness(page, 15), 0);
});

test("a touch screen's hints name no key", async (t) => {
  const page = await openHeld(t, 'demo=adventure', phone(390, 844));
  await advance(page, 1);
  assert.doesNotMatch(await page.innerText('body'), /\b(click|key|F5|Esc|Space)\b/i);

  // The picture's own hints are pixels, so they are compared with those that a mouse gets.
  const withMouse = await openHeld(t, 'demo=adventure');
  await advance(withMouse, 1);
  const [touchHint, mouseHint] = await Promise.all(
    [page, withMouse].map((each) =>
      each.$eval('canvas', (canvas) =>
        canvas.getContext('2d')?.getImageData(0, 183, 250, 8).data.join(),
      ),
    ),
  );
  assert.ok(touchHint !== mouseHint);
});
