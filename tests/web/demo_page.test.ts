// The demos' page itself: its address, its links and its messages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ending, grown, openDemo } from './demo_page';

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
