// Opens the site's pages from their files in headless Chromium, offline.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, type TestContext } from 'node:test';
import { pathToFileURL } from 'node:url';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';

export const build = resolve(process.env.BUILD ?? 'build');
export const site = `${build}/web`;
export const shots = `${build}/web-test`;
mkdirSync(shots, { recursive: true });

export function phone(width: number, height: number): BrowserContextOptions {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

const browser = chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'],
});
after(async () => (await browser).close());

/** The URL of an address in the site, such as `demos.html?demo=adventure`. */
export function urlOf(address: string): string {
  return `${pathToFileURL(site)}/${address}`;
}

/**
 * An empty page with storage of its own. The test fails if the page throws, logs an error or asks
 * for anything but the site's own files.
 */
export async function newPage(
  test: TestContext,
  device: BrowserContextOptions = {},
): Promise<Page> {
  const context = await (
    await browser
  ).newContext({
    viewport: { width: 1280, height: 800 },
    ...device,
    offline: true,
  });
  context.setDefaultTimeout(60_000);
  const faults: string[] = [];
  context.on('weberror', (fault) => faults.push(String(fault.error())));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('request', (request) => {
    const url = request.url();
    if (!url.startsWith(urlOf('')) && !/^(blob|data):/.test(url)) faults.push(url);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** A new page, at this address in the site. */
export async function open(
  test: TestContext,
  address: string,
  device?: BrowserContextOptions,
): Promise<Page> {
  const page = await newPage(test, device);
  await page.goto(urlOf(address));
  return page;
}
