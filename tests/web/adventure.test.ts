// The adventure in a browser, with a mouse and a keyboard.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { shots } from './browser';
import {
  advance,
  desktop,
  grown,
  hearsSound,
  openDemo,
  openHeld,
  picture,
  placeOf,
  press,
  printed,
  reload,
  value,
} from './demo_page';

const WALKTHROUGH = readFileSync('demos/adventure/walkthrough.clicks', 'utf8');

/** Plays a list of clicks on a held page. */
async function play(page: Page, clicks: string): Promise<void> {
  for (const [, action, a, b] of clicks.matchAll(/^(\w+) (\d+) ?(\d*)/gm)) {
    if (action === 'click') await page.mouse.click(...(await placeOf(page, Number(a), Number(b))));
    if (action === 'pick') await page.keyboard.press(a);
    await advance(page, action === 'wait' ? Number(a) : 1);
  }
}

/** What the desktop's build prints for the list. */
function onDesktop(clicks: string): string {
  writeFileSync(`${shots}/played.clicks`, clicks);
  return desktop('adventure', `--clicks=${shots}/played.clicks`);
}

/** Quits, and checks that the game was the one that this list plays. */
async function endsAs(page: Page, clicks: string): Promise<void> {
  await press(page, 'q', '3');
  assert.equal(value(await printed(page), 'hash'), value(onDesktop(clicks), 'hash'));
}

/** The page has these even while it hides them from a mouse. */
function answers(page: Page): Promise<string[]> {
  return page.locator('#answers button').allTextContents();
}

test("the adventure's walkthrough says and ends as on the desktop", async (t) => {
  const page = await openDemo(t, 'demo=adventure&headless');
  assert.equal(await printed(page), desktop('adventure', '--headless'));
});

test('the adventure is played to its end, where clicks only hurry the cutscene, and again', async (t) => {
  const hurried = 'wait 9\nclick 283 130\n'.repeat(44) + 'wait 400';
  const clicks = WALKTHROUGH.replace(/.*the cutscene at the door/, hurried);
  const said = onDesktop(clicks);
  assert.match(said, /mine to take[^]*The End/);
  assert.doesNotMatch(said, /Not yet/);

  const page = await openHeld(t, 'demo=adventure');
  await play(page, clicks);
  await page.screenshot({ path: `${shots}/adventure-end.png` });
  assert.deepEqual(await answers(page), ['Play again']);
  await press(page, 'F5');

  await play(page, 'click 50 166\nwait 60\nclick 188 120\nwait 300');
  assert.deepEqual(await answers(page), []);
  await endsAs(page, 'wait 60\nclick 188 120\nwait 300');

  await reload(page, () => page.getByRole('button', { name: 'Play again' }).click());
  await press(page, 'F9');
  await endsAs(page, `${clicks}wait 1`);
});

test('a save outlasts the page, and a missing or damaged save changes nothing', async (t) => {
  const page = await openHeld(t, 'demo=adventure');
  await page.getByText('The save stays in this browser').waitFor();
  const opening = 'wait 60\nclick 188 120\nwait 130\n';
  await press(page, 'F9');
  await play(page, opening);
  await press(page, 'F5');
  await reload(page);
  await advance(page, 10);
  await press(page, 'F9');
  await endsAs(page, `wait 1\n${opening}wait 1`);

  await page.evaluate(() => {
    for (const [key, text] of Object.entries(localStorage)) localStorage[key] = text.slice(0, 200);
  });
  await reload(page);
  await play(page, opening);
  await press(page, 'F9');
  await endsAs(page, `${opening}wait 1`);
});

test('a browser that stores nothing is no reason to stop', async (t) => {
  const page = await openHeld(t, 'demo=adventure');
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await press(page, 'F5');
  await page.screenshot({ path: `${shots}/adventure-unsaved.png` });
  await endsAs(page, 'wait 1');
});

test('Q asks, and the game stands still until it has its answer', async (t) => {
  const page = await openHeld(t, 'demo=adventure');
  await advance(page, 90);
  await press(page, 'q');
  const asking = await picture(page);
  await advance(page, 60);
  await page.screenshot({ path: `${shots}/adventure-question.png` });
  assert.equal(await picture(page), asking);
  assert.deepEqual(await answers(page), ['Keep playing', 'Start again', 'Quit']);

  await press(page, 'Escape');
  assert.deepEqual(await answers(page), []);
  await advance(page, 20);
  await press(page, 'q', '2');
  await advance(page, 30);
  await press(page, 'q', '1');
  await advance(page, 5);
  await endsAs(page, 'wait 35');
});

test('the adventure is reached by its link, and heard', async (t) => {
  const page = await openDemo(t, '');
  await page.click('#adventure');
  await page.waitForSelector('body[data-demo=adventure]');
  await grown(page, 'frames', 10);
  await page.click('#screen');
  await hearsSound(page);
});
