// Takes the pictures for tools/playground-images. The page's clock moves only when this says so, so
// a slow machine makes the same film.
import { test, type TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { build, newPage, urlOf } from './browser';
import { frame, isIn, reaches } from './playground_page';

const folder = `${build}/playground-film`;

/** Four of the game's frames. */
const TICK_MS = 67;

async function openStill(
  t: TestContext,
  example: string,
  width: number,
  height: number,
): Promise<Page> {
  const page = await newPage(t, { viewport: { width, height } });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(urlOf(`index.html#${example}`));
  await isIn(page, 'playing');
  return page;
}

async function tick(page: Page, count = 1): Promise<void> {
  for (let i = 0; i < count; i++) {
    const before = await frame(page);
    await page.clock.fastForward(TICK_MS);
    await reaches(page, before + 1);
  }
}

test("the manual's picture", async (t) => {
  const page = await openStill(t, 'shooter', 1200, 740);
  await tick(page, 38);
  await page.screenshot({ path: `${folder}/playground.png` });
});

test("the README's live edit", async (t) => {
  const page = await openStill(t, 'bullets', 880, 332);
  await page.addStyleTag({
    content: `header, #toolbar { display: none }
      body { --game: 356px; padding: 8px 8px 4px }
      #editor .cm-editor { font-size: 14px }
      #editor .cm-cursorLayer { animation: none !important }`,
  });
  await page.locator('.cm-scroller').evaluate((scroller) => scroller.scrollTo(0, 71));
  await tick(page, 58);

  let count = 0;
  async function film(ticks: number): Promise<void> {
    for (let i = 0; i < ticks; i++) {
      await tick(page);
      await page.screenshot({ path: `${folder}/frame-${`${count++}`.padStart(3, '0')}.png` });
    }
  }

  /** Selects the text that ends so far before the end of its line, and types over it. */
  async function change(line: string, back: number, old: string, text: string): Promise<void> {
    await page.locator('.cm-line', { hasText: line }).click();
    await page.keyboard.press('End');
    for (let i = 0; i < back; i++) await page.keyboard.press('ArrowLeft');
    for (let i = 0; i < old.length; i++) await page.keyboard.press('Shift+ArrowLeft');
    await film(5);
    for (const letter of text) {
      await page.keyboard.type(letter);
      await film(1);
    }
  }

  await film(6);
  await change('"petal"', ', 3, 0)'.length, 'PINK', 'GREEN');
  await film(14);
  await change('petal.Ring', 0, '5', '9');
  await film(44);
});
