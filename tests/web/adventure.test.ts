// The adventure in a browser.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { shots } from './browser';
import {
  advance,
  desktop,
  grown,
  hearsSound,
  openDemo,
  openHeld,
  press,
  printed,
  value,
} from './demo_page';

test("the adventure's walkthrough says and ends as on the desktop", async (t) => {
  const page = await openDemo(t, 'demo=adventure&headless');
  assert.equal(await printed(page), desktop('adventure', '--headless'));
});

test("the adventure is played through with the mouse, to the desktop's hash", async (t) => {
  const walkthrough = readFileSync('demos/adventure/walkthrough.clicks', 'utf8');
  const page = await openHeld(t, 'demo=adventure');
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
  await press(page, 'q', '3');
  writeFileSync(`${shots}/played.clicks`, walkthrough);
  assert.equal(
    value(await printed(page), 'hash'),
    value(desktop('adventure', `--clicks=${shots}/played.clicks`), 'hash'),
  );
});

test('the adventure is reached by its link, and heard', async (t) => {
  const page = await openDemo(t, '');
  await page.click('#adventure');
  await page.waitForSelector('body[data-demo=adventure]');
  await grown(page, 'frames', 10);
  await page.click('#screen');
  await hearsSound(page);
});
