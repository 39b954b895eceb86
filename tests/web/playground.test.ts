// The playground: editing a game while it runs, rewinding it, and keeping and sharing the work.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test, type TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { newPage, open, phone, shots, urlOf } from './browser';
import {
  currentLine,
  draws,
  fragmentOf,
  frame,
  goTo,
  isIn,
  openScript,
  printed,
  reaches,
  retype,
  seek,
  shows,
  tasks,
} from './playground_page';

const [PINK, GREEN, BLUE] = [0xff6f9f, 0x5fdc8f, 0x5aa9ff];

const COUNTER = `SUB WAIT Sleeper
    delay 1000 sec
END SUB

SUB WAIT Main
    start Sleeper
    for n = 1 to 9999
        delay 500 ms
        print "old", n, Now
    next
END SUB
`;

/** What COUNTER prints, if its first so many lines are the old ones. */
function counted(lines: string[], old: number): string[] {
  return lines.map((_, i) => `${i < old ? 'old' : 'new'} ${i + 1} ${150 * (i + 1)}`);
}

type Visit = (page: Page, test: TestContext) => Promise<void>;
const visits = new Map<string, Visit>();

/** Loading the page costs more than most tests do, so these share one, in order. */
function visit(name: string, run: Visit): void {
  visits.set(name, run);
}

const LAPTOP = { viewport: { width: 1024, height: 640 } };

test('on a desktop', async (t) => {
  const page = await newPage(t, LAPTOP);
  // Drawing is most of the cost. With fewer pictures, the game runs several frames for each.
  await page.addInitScript(() => {
    window.requestAnimationFrame = (draw) => window.setTimeout(() => draw(performance.now()), 60);
    window.cancelAnimationFrame = window.clearTimeout;
  });
  await page.goto(urlOf('index.html'));
  for (const [name, run] of visits) await t.test(name, (t) => run(page, t));
});

visit('work survives a reload, and a link takes it to another browser', async (page, t) => {
  await draws(page, PINK);
  await retype(page, '"petal"', 'dim petal = BulletType("pétale", GREEN, 4, 0)');
  await page.reload();
  await shows(page, '.cm-line', '"pétale", GREEN');
  await draws(page, GREEN);

  await page.click('#play');
  await page.click('#share');
  await page.waitForSelector('#link');
  const other = await newPage(t, LAPTOP);
  await other.goto(await page.inputValue('#link'));
  await shows(other, '.cm-line', '"pétale", GREEN');
  await draws(other, GREEN);
  await other.close();

  await goTo(page, '#door');
  await page.goBack();
  await shows(page, '.cm-line', '"pétale", GREEN');
  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#revert');
  await shows(page, '.cm-line', '"petal", PINK');
});

visit('an edit takes effect in the running game, with its tasks in mid-wait', async (page) => {
  await openScript(page, COUNTER);
  await shows(page, '#output', 'old 1');
  await retype(page, '"old"', 'print "new", n, Now');
  await shows(page, '#output', 'new');
  const lines = await printed(page);
  assert.deepEqual(lines, counted(lines, lines.filter((line) => line.startsWith('old')).length));

  const now = (await frame(page)) - 1;
  await seek(page, now);
  const left = (1000 - now / 60).toFixed(2);
  assert.equal((await tasks(page))[1], `Sleeper | delay 1000 sec | ${left} s`);
  assert.equal(await page.locator('#edits i').count(), 1);
});

visit('an error is shown where it is, and the old code runs on', async (page) => {
  await openScript(page, COUNTER);
  await retype(page, '"old"', 'print "né😀", m, Now');
  await shows(page, '#status.error', /game.tks:9 'm' is not declared.*The old code runs on/);
  assert.equal(await page.innerText('.cm-lintRange-error'), 'm');
  await page.click('#restart'); // which must not end the game either
  await shows(page, '#output', `old ${(await printed(page)).length + 2}`);
  await page.screenshot({ path: `${shots}/playground-error.png` });

  await retype(page, 'né', 'print "new", n, Now');
  await shows(page, '#output', 'new');
  const lines = await printed(page);
  assert.deepEqual(lines, counted(lines, lines.filter((line) => line.startsWith('old')).length));
  assert.equal(await page.locator('.cm-lintRange-error, #status.error').count(), 0);
});

visit('the game is dragged back, edited, and played on', async (page) => {
  await openScript(page, COUNTER);
  await shows(page, '#output', 'old 3');
  const track = await page.locator('#timeline').boundingBox();
  assert.ok(track);
  await page.mouse.move(track.x + track.width - 9, track.y + track.height / 2);
  await page.mouse.down();
  await page.mouse.move(track.x - 20, track.y, { steps: 4 });
  await shows(page, '#time', /^0.00 s/);
  assert.deepEqual(await printed(page), []);
  await page.mouse.move(track.x + track.width + 20, track.y, { steps: 4 });
  await page.mouse.up();
  await shows(page, '#output', 'old 3');

  await seek(page, 45);
  const waits = ['Main | delay 500 ms | 0.25 s', 'Sleeper | delay 1000 sec | 999.25 s'];
  assert.deepEqual(await tasks(page), waits);
  await retype(page, '"old"', 'print "new", n, Now');
  await shows(page, '#status', 'Press Play');
  assert.deepEqual(await tasks(page), waits);
  await page.click('#play');
  await shows(page, '#output', 'new 3');
  let lines = await printed(page);
  assert.deepEqual(lines, counted(lines, 1));

  // From before the edit, too, the game plays on in the new code.
  await seek(page, 10);
  await page.click('#play');
  await shows(page, '#output', 'new 2');
  lines = await printed(page);
  assert.deepEqual(lines, counted(lines, 0));
});

visit('a click on a task goes to its line, even in code that has moved since', async (page) => {
  await openScript(page, COUNTER);
  await reaches(page, 10);
  await retype(page, 'SUB WAIT Sleeper', "' One.\n' Two.\nSUB WAIT Sleeper");
  await shows(page, '#status', 'The edit is in the game');
  await seek(page, 5);
  await page.click('#tasks button:has-text("Sleeper")');
  assert.equal(await currentLine(page), 'delay 1000 sec');
  const waiting = await page.locator('.cm-line.waiting').allTextContents();
  assert.deepEqual(waiting, ['    delay 1000 sec', '        delay 500 ms']);

  await page.click('a[href="#adventure"]');
  await page.locator('#tasks button', { hasText: 'FollowClicks' }).press('Enter');
  assert.equal(await page.innerText('#files [aria-current="true"]'), 'pointer.tks');
  assert.equal(await currentLine(page), 'delay(1)');
});

visit('the editor colours, completes, describes and indents', async (page) => {
  await goTo(page, '#bullets');
  await page.click('#play');
  await shows(page, '.tok-keyword', 'delay');
  await shows(page, '.tok-string', '"petal"');
  await retype(page, 'petal.Turn', "' Ünï 😀");
  await page.keyboard.type('\nif angle > 5\npetal.Acc');
  await shows(page, '.cm-completionInfo', 'Acceleration');
  assert.deepEqual(await page.locator('.cm-completionLabel').allTextContents(), ['Acceleration']);
  await page.click('.cm-completionLabel');
  await page.keyboard.type(' = ang');
  await shows(page, '.cm-completionInfo', 'dim angle as long');
  await page.click('.cm-completionLabel >> text=angle');
  await page.keyboard.type('\nend if');
  await shows(page, '#status.good', 'The edit is in the game');
  const lines = await page.locator('.cm-line').allTextContents();
  assert.deepEqual(lines.slice(9, 12), [
    '        if angle > 5',
    '            petal.Acceleration = angle',
    '        end if',
  ]);
  await page.hover('.tok-definition >> text=Spiral');
  await shows(page, '.cm-tooltip-hover', 'SUB WAIT Spiral(boss as entity)');
});

visit('the page says so if the browser has no room for the work', async (page) => {
  await openScript(page, COUNTER);
  await page.evaluate(() => {
    localStorage.clear();
    localStorage.setItem('full', 'x'.repeat(5 * 2 ** 20 - 100));
  });
  await retype(page, '"old"', 'print "new"');
  await shows(page, '#unkept', 'will not keep your work');
  await shows(page, '#output', 'new');
  await page.evaluate(() => localStorage.clear());
  await retype(page, '"new"', 'print "kept"');
  await page.waitForSelector('#unkept', { state: 'hidden' });
});

visit('a bad link is refused with its cause', async (page) => {
  const file = { name: 'game.tks', text: COUNTER };
  for (const [fragment, cause] of [
    [fragmentOf({ files: [file] }).slice(0, -9), 'it is cut short or damaged'],
    [fragmentOf(null), 'it must have 1 to 32 files'],
    [fragmentOf({ files: [file, file] }), 'two files in it have one name'],
    [fragmentOf({ files: [{ ...file, name: '<b>.tks' }] }), 'a file in it is not a script'],
    [fragmentOf({ files: [{ ...file, text: ' '.repeat(2 << 20) }] }), 'it holds more than 1 MiB'],
  ]) {
    await page.goto(urlOf(`index.html${fragment}`));
    await shows(page, '#status.error', `The link cannot be opened, since ${cause}.`);
  }
});

visit("a script's markup is shown as text", async (page) => {
  const markup = '<img src=x onerror=alert(1)><u>&amp;</u>';
  await openScript(
    page,
    `' ${markup}
SUB WAIT Marked
    dim who = NewActor("${markup}", 160, 160)
    SpeechPace 1000 sec, 0 ms
    print "${markup}"
    all
        who: ${markup}
        : ${markup}
        wait Choose("${markup}")
    end all
END SUB
SUB WAIT Main
    start Marked
    delay 500 ms
    Assert false, "${markup}"
END SUB`,
  );
  await isIn(page, 'failed');
  for (const part of [
    'output',
    'bubbles b',
    'bubbles span',
    'captions',
    'options',
    'tasks',
    'status',
    'editor',
  ]) {
    await shows(page, `#${part}`, markup);
  }
  assert.equal(await page.locator('img[src="x"], u').count(), 0);
});

visit('an endless loop is stopped, and the game goes on once it is mended', async (page) => {
  await openScript(
    page,
    `SUB WAIT Main
    dim n as long
    delay 500 ms
    print "before", Now
    do
        n += 1
    loop
END SUB`,
  );
  await shows(page, '#status.error', /game.tks:\d This loop never waits/);
  await isIn(page, 'failed');
  assert.deepEqual(await printed(page), ['before 150']);
  await retype(page, 'n += 1', 'print "mended", Now\ndelay 1000 sec');
  await shows(page, '#output', 'mended');
  assert.deepEqual(await printed(page), ['before 150', 'mended 150']);
});

visit('a frame that would take hours is stopped by the page, which is not frozen', async (page) => {
  await openScript(
    page,
    `SUB WAIT Main
    print "begun"
    delay 100 ms
    do
        for i = 1 to 2000000
        next
        delay(0)
    loop
END SUB`,
  );
  await shows(page, '#output', 'begun');
  await shows(page, '#status.error', 'one frame took more than 5 seconds');
  await retype(page, 'delay(0)', 'print "mended"\nexit sub');
  await isIn(page, 'ended');
  assert.deepEqual(await printed(page), ['begun', 'mended']);
});

visit('a script that takes the place of the whole text starts afresh', async (page) => {
  await openScript(page, COUNTER);
  await shows(page, '#output', 'old 1');
  await page.focus('.cm-content');
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText('SUB WAIT Main\nprint "first", Now\nEND SUB');
  await isIn(page, 'ended');
  assert.deepEqual(await printed(page), ['first 0']);
  await retype(page, 'first', 'print "second", Now');
  await shows(page, '#output', /^second 0$/);
});

visit('each example runs, and can be played', async (page) => {
  const plays: Record<string, () => Promise<void>> = {
    async shooter() {
      await shows(page, '#tasks', 'Raider');
    },
    async dialogue() {
      await page.click('#screen'); // hurries the line
      await page.waitForSelector('#options button');
      await retype(page, 'How much is left?', 'option: Is there any left?');
      await page.click('#options button >> text=Is there any left?');
      await shows(page, '#bubbles p', '3 slices. I counted.');
    },
    async cutscene() {
      await page.click('#skip');
      await shows(page, '#captions', 'The next night');
    },
    async adventure() {
      const { width = 0 } = (await page.locator('#screen').boundingBox()) ?? {};
      await page.click('#screen', { position: { x: width * 0.6, y: width * 0.46 } });
      await shows(page, '#tasks', /Attend.*Walk/);
    },
  };
  const names = readdirSync('web/examples').map((file) => file.replace('.tks', ''));
  for (const name of [...names.filter((name) => name !== 'kit'), 'adventure']) {
    await goTo(page, `#${name}`);
    await reaches(page, 15);
    await draws(page);
    await plays[name]?.();
    await page.screenshot({ path: `${shots}/playground-${name}.png` });
    assert.equal(await page.getAttribute('#status', 'class'), 'good', name);
    assert.equal(await page.locator('.cm-lintRange, #output .error').count(), 0, name);
  }
});

visit('a script reads the keys and the pointer', async (page) => {
  await openScript(
    page,
    `SUB WAIT Main
    NewEntity 0, 160, 120
    do
        if Pressed(256) then print "click", Input(1), Input(2)
        if Pressed(4) and Axis(13) = 0 then print "left"
        delay 1 frame
    loop
END SUB`,
  );
  await draws(page, BLUE);
  const { width = 0 } = (await page.locator('#screen').boundingBox()) ?? {};
  await page.click('#screen', { position: { x: (width * 80.5) / 320, y: (width * 200.5) / 320 } });
  await page.keyboard.press('ArrowLeft');
  await shows(page, '#output', 'left');
  assert.deepEqual(await printed(page), ['click 80 200', 'left']);
});

test('on a phone the game, its controls and the script are all in sight', async (t) => {
  const page = await open(t, 'index.html#dialogue', phone(390, 844));
  await isIn(page, 'playing');
  await page.tap('#screen'); // hurries the line
  await page.waitForSelector('#options button');
  await page.tap('#play');
  for (const [width, height] of [
    [390, 844],
    [844, 390],
    [667, 375],
    [320, 568],
  ]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await page.screenshot({ path: `${shots}/playground-${width}x${height}.png` });
    for (const part of await page
      .locator('#screen, #options button, #transport > *, #editor, #status')
      .all()) {
      const box = await part.boundingBox();
      const isInside =
        box &&
        box.x >= 0 &&
        box.y >= 0 &&
        box.x + box.width <= width &&
        box.y + box.height <= height;
      assert.ok(isInside, `${part} at ${width} × ${height}`);
    }
    assert.ok(((await page.locator('#options button').first().boundingBox())?.height ?? 0) >= 44);
  }
  await page.tap('#options button >> text=Not me.');
  await shows(page, '#bubbles p', 'Not me.');
  await page.tap('#tasks-tab');
  await page.tap('#tasks button:has-text("Pie")');
  assert.equal(await currentLine(page), 'delay 1 frame');
});
