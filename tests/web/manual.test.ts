// The manual in the site: its links, its pictures and its search.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { newPage, open, phone, shots, site, urlOf } from './browser';

/** Runs in the page. The ids that some HTML has, and the addresses that it links to or loads. */
function outline(html: string): { ids: string[]; links: string[]; loads: string[] } {
  const page = new DOMParser().parseFromString(html, 'text/html');
  const values = (selector: string, name: string) =>
    [...page.querySelectorAll(selector)].map((found) => found.getAttribute(name) ?? '');
  return {
    ids: values('[id]', 'id'),
    links: values('a[href]', 'href'),
    loads: [...values('[src]', 'src'), ...values('link[href]', 'href')],
  };
}

test("each of the site's links and pictures leads to a file of its own", async (t) => {
  const parser = await newPage(t);
  const pages = new Map<string, ReturnType<typeof outline>>();
  for (const name of readdirSync(site, { recursive: true, encoding: 'utf8' })) {
    const file = `${site}/${name}`;
    if (name.endsWith('.html'))
      pages.set(file, await parser.evaluate(outline, readFileSync(file, 'utf8')));
  }
  for (const name of readdirSync('docs').filter((name) => name.endsWith('.md'))) {
    assert.ok(pages.has(`${site}/manual/docs/${name.replace(/md$/, 'html')}`), name);
  }

  const faults = [];
  for (const [file, { links, loads }] of pages) {
    const within = links.filter((link) => !link.startsWith('https:'));
    for (const address of new Set([
      ...within,
      ...loads.filter((load) => !load.startsWith('data:')),
    ])) {
      const url = new URL(address, urlOf(file.slice(site.length + 1)));
      const target = url.href.startsWith(urlOf('')) ? fileURLToPath(url) : '';
      const id = decodeURIComponent(url.hash.slice(1));
      if (
        !existsSync(target) ||
        !statSync(target).isFile() ||
        (id && !pages.get(target)?.ids.includes(id))
      ) {
        faults.push(`${file}: ${address}`);
      }
    }
  }
  assert.deepEqual(faults, []);
});

test('the manual is reached from the demos, searched, and followed into the source', async (t) => {
  const page = await open(t, 'demos.html?help');
  await page.getByRole('link', { name: 'Manual' }).click();
  await page.waitForURL(urlOf('manual/index.html'));
  await page.screenshot({ path: `${shots}/manual.png` });

  await page.getByPlaceholder('Search').fill('glossary');
  await page.keyboard.press('Enter');
  await page.locator('#search-results').getByText('Architecture', { exact: true }).click();
  await page.waitForURL(/architecture/);
  assert.ok(await page.$eval('main img', (image: HTMLImageElement) => image.naturalWidth));

  await page.getByRole('link', { name: 'list.h' }).click();
  await page.waitForURL(/list\.h/);
  assert.equal(await page.textContent('main pre'), readFileSync('src/core/base/list.h', 'utf8'));
});

test('the manual fits a narrow phone', async (t) => {
  const page = await open(t, 'manual/docs/script-dialogue.html', phone(320, 568));
  await page.screenshot({ path: `${shots}/manual-phone.png` });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});
