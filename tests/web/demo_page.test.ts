// The demos' page itself: its address, its links and its messages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newPage, open, shots, urlOf } from './browser';
import { advance, desktop, ending, grown, openDemo, openHeld, printed } from './demo_page';

test('what other sites add to the address is ignored', async (t) => {
  for (const query of ['utm_source=x', 'demo=adventure&ref=x&fbclid']) {
    const page = await openDemo(t, query);
    await grown(page, 'frames', 2);
    assert.equal(await page.textContent('#output'), '');
    await page.close();
  }
});

test('a bad address is explained, as text', async (t) => {
  const option = await ending(await openDemo(t, 'ref=x&stage=<b>4'));
  assert.equal(option.status, 2);
  assert.match(option.output, /--stage takes 1\|2\|3\|4, not '<b>4'/);
  assert.deepEqual(await ending(await openDemo(t, 'demo=../other')), {
    status: 1,
    output: "There is no demo '../other'. They are: skyraid, adventure\n",
  });
});

test('a message shows while the game loads', async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    const released = new Promise((resolve) => addEventListener('click', resolve));
    WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
      apply: (target, self, values) => released.then(() => Reflect.apply(target, self, values)),
    });
  });
  await page.goto(urlOf('demos.html'));
  await page.getByText('Loading the game').click();
  await page.getByText('Loading the game').waitFor({ state: 'hidden' });
  assert.ok(await page.isVisible('#screen'));
});

test('Tab reaches each link, and Enter follows one', async (t) => {
  const page = await openHeld(t, '');
  const reached = [];
  for (let i = 0; i < 4; i++) {
    await page.keyboard.press('Tab');
    reached.push(await page.textContent(':focus'));
  }
  assert.deepEqual(reached, ['Playground', 'Skyraid', 'Adventure', 'Manual']);
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  await page.waitForSelector('body[data-demo=adventure]');
});

test('the addresses that index.html once had still reach the games', async (t) => {
  const page = await open(t, 'index.html?demo=adventure');
  await page.waitForSelector('body[data-demo=adventure]');
  await page.goto(urlOf('index.html?headless&frames=10&ref=x'), { waitUntil: 'commit' });
  assert.equal(await printed(page), desktop('skyraid', '--headless', '--frames=10'));
});

test('full screen on a desktop leaves the picture, and the way back', async (t) => {
  const page = await openHeld(t, 'stage=1', { viewport: { width: 1280, height: 896 } });
  await advance(page, 200);
  await page.click('#fill');
  await page.screenshot({ path: `${shots}/skyraid-full.png` });
  assert.deepEqual(await page.locator('#screen').boundingBox(), {
    x: 0,
    y: 0,
    width: 1280,
    height: 896,
  });
  await page.click('#fill');
  await page.getByRole('link', { name: 'Manual' }).waitFor();
});
