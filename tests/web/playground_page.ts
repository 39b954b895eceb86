// Works the playground as a visitor does, and reads what it shows.
import { deflateSync } from 'node:zlib';
import type { Page } from 'playwright-core';

/** Links are for ever, so this makes one without the page's help. */
export function fragmentOf(project: unknown): string {
  return `#script=${deflateSync(JSON.stringify(project)).toString('base64url')}`;
}

/** Follows an example's or a link's fragment, and waits for its game to start. */
export async function goTo(page: Page, fragment: string): Promise<void> {
  await page.evaluate((fragment) => (location.hash = fragment), fragment);
  await page.waitForSelector(`body:not([data-state="empty"]) a[aria-current][href="${fragment}"]`);
}

let scriptCount = 0;

/** Each gets a link of its own, so that no test finds another's work. */
export function openScript(page: Page, text: string): Promise<void> {
  const file = { name: 'game.tks', text: `${text}\n' ${++scriptCount}` };
  return goTo(page, fragmentOf({ files: [file] }));
}

/** Waits for an element with this text. */
export async function shows(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText }).first().waitFor();
}

export async function isIn(page: Page, state: string): Promise<void> {
  await page.waitForSelector(`body[data-state="${state}"]`);
}

/** The game's time, in frames. */
export async function frame(page: Page): Promise<number> {
  return Math.round(60 * parseFloat(await page.innerText('#time')));
}

export async function reaches(page: Page, goal: number): Promise<void> {
  await page.waitForFunction(
    (goal) =>
      Math.round(60 * parseFloat(document.getElementById('time')?.textContent ?? '')) >= goal,
    goal,
  );
}

/** Pauses the game at a frame, once it has got that far. */
export async function seek(page: Page, goal: number): Promise<void> {
  await reaches(page, goal + 1);
  await page.fill('#timeline', `${goal}`);
  await isIn(page, 'paused');
  await shows(page, '#time', `${(goal / 60).toFixed(2)} s`);
}

/** Types over the first line that has this text. */
export async function retype(page: Page, hasText: string, text: string): Promise<void> {
  await page.locator('.cm-line', { hasText }).first().click();
  await page.keyboard.press('End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.insertText(text);
}

export function printed(page: Page): Promise<string[]> {
  return page.locator('#output .print').allTextContents();
}

/** Each task's name, statement and time left. */
export function tasks(page: Page): Promise<string[]> {
  return page.$$eval('#tasks button', (rows) =>
    rows.map((row) => [...row.children].map((part) => part.textContent).join(' | ')),
  );
}

/** The line that the cursor is on. */
export async function currentLine(page: Page): Promise<string> {
  return (await page.innerText('.cm-focused .cm-activeLine')).trim();
}

/** Waits until the picture has a patch of this 0xRRGGBB, or with none, of any but the darkest. */
export async function draws(page: Page, colour?: number): Promise<void> {
  await page.waitForFunction(
    (colour) => {
      const screen = document.querySelector('canvas');
      const pen = new OffscreenCanvas(640, 480).getContext('2d', { willReadFrequently: true });
      if (!screen || !pen) return false;
      pen.drawImage(screen, 0, 0, 640, 480);
      const pixels = new DataView(pen.getImageData(0, 0, 640, 480).data.buffer);
      let count = 0;
      for (let at = 0; at < pixels.byteLength; at += 4) {
        const pixel = pixels.getUint32(at) >>> 8;
        count += Number(colour === undefined ? (pixel & 0x808080) !== 0 : pixel === colour);
      }
      return count >= 20;
    },
    colour,
    { polling: 100 },
  );
}
