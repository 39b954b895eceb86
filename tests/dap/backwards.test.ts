// Going backwards, data breakpoints, and reloading in a stop.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Editor, Script, stopIn } from './editor';

// Three tasks and a timer, which share data and wait in every way.
const busy = new Script(`
type Pouch
    coins as long
    label as string
end type
dim pouch as Pouch, trail() as long, ticks as long, bell as signal
FUNCTION Fib(n as long) as long
    if n < 2 then return n
    return Fib(n - 1) + Fib(n - 2)
END FUNCTION
SUB Tick
    ticks = ticks + 1
    bell.Emit ticks
END SUB
SUB Note(what as long)
    trail.Append what
    if trail.Length > 4 then trail.Remove 0
END SUB
FUNCTION WAIT Fetch(size as long) as long
    defer Note size
    delay size frames
    return Random(1, 99)
END FUNCTION
SUB WAIT Worker(name as string)
    do
        dim got = wait Fetch(Random(0, 3))
        pouch.coins = pouch.coins + got ' @got
        pouch.label = name & got
        select case got mod 4
        case 0
            delay 30 sec
        case 1
            got = wait bell
        case else
            Note Fib(got mod 4)
        end select
    loop
END SUB
SUB WAIT Main
    bell = NewSignal()
    Every 5 sec, Tick
    start Worker "a"
    start Worker "b"
    for round = 1 to 100000
        dim winner as long
        winner = race
            wait Fetch(Random(1, 5))
            delay 40 ms
        end race
        for each item in trail
            pouch.coins = pouch.coins - item
        next
        delay Random(0, 4) sec ' @round
    next
END SUB`);

function dice(seed: number): (sides: number) => number {
  return (sides) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return (seed >>> 12) % sides;
  };
}

for (const seed of [1, 2, 3, 4]) {
  test(`n steps forward and n back see the same at each, with seed ${seed}`, async (t) => {
    const roll = dice(seed);
    const editor = await stopIn(t, busy, { at: 'round', condition: `round = ${1 + roll(30)}` });
    await editor.mark(busy);
    const seen = [];
    const threads = new Set<number>();
    const firstFrame = Number(await editor.value('FrameCount'));
    for (let n = 40 + roll(20); n > 0; n--) {
      seen.push(await editor.everything());
      const all = await editor.threads();
      const thread = roll(5) ? undefined : all[roll(all.length)].id;
      const move = (['stepIn', 'stepIn', 'next'] as const)[roll(3)];
      threads.add((await editor.go(move, thread)).threadId);
    }
    assert.ok(threads.size > 1 && Number(await editor.value('FrameCount')) > firstFrame);
    while (seen.length) {
      await editor.go('stepBack');
      assert.deepEqual(await editor.everything(), seen.pop());
    }
  });

  // With a breakpoint on every line, neither way can lean on a memory of the steps that were taken.
  test(`n statements of all tasks forward and back, with seed ${seed}`, async (t) => {
    const roll = dice(seed);
    const editor = await stopIn(t, busy, { at: 'round', condition: `round = ${1 + roll(30)}` });
    const breakpoints = busy.text.split('\n').map((_, line) => ({ line: line + 1 }));
    await editor.setBreakpointsRequest({ source: busy, breakpoints });
    const seen = [];
    for (let n = 60 + roll(20); n > 0; n--) {
      seen.push(await editor.everything());
      await editor.go('continue');
    }
    while (seen.length) {
      await editor.go('reverseContinue');
      assert.deepEqual(await editor.everything(), seen.pop());
    }
  });

  test(`n statements of one task back and forward, with seed ${seed}`, async (t) => {
    const roll = dice(seed);
    const editor = await stopIn(t, busy, { at: 'round', condition: `round = ${40 + roll(30)}` });
    await editor.mark(busy, { at: 'got', condition: 'name = "a"' });
    await editor.go('continue');
    await editor.mark(busy);
    const seen = [];
    for (let n = 20 + roll(10); n > 0; n--) {
      seen.push(await editor.everything());
      assert.equal((await editor.go('stepBack')).threadId, 2);
    }
    while (seen.length) {
      await editor.go('stepIn');
      assert.deepEqual(await editor.everything(), seen.pop());
    }
  });
}

const theft = `
dim gold as long, bag(2) as long
FUNCTION WAIT Wages() as long
    delay 1 sec
    return 50
END FUNCTION
SUB Fill(things() as long)
    things(1) = 7 ' @fill
END SUB
SUB WAIT Thief
    delay 2 sec ' @lurk
    gold = gold - 30 ' @steal
END SUB
SUB WAIT Main
    dim mine = 1 ' @first
    start Thief ' @start
    gold = wait Wages() ' @earn
    mine = wait Wages() ' @mine
    Fill bag
    delay 100 sec
    print "left", gold ' @end
    print "done" ' @done
END SUB`;

async function linesGoingBack(editor: Editor): Promise<number[]> {
  const lines = [];
  while ((await editor.go('reverseContinue')).reason === 'data breakpoint') {
    lines.push(editor.stopped.top.line);
  }
  return lines;
}

for (const [scope, name, labels] of [
  ['Globals', 'gold', ['steal', 'earn']],
  ['Globals', 'bag', ['fill']],
  ['Locals', 'mine', ['mine', 'first']],
] as const) {
  test(`going back finds who changed ${name}`, async (t) => {
    const script = new Script(theft);
    const editor = await stopIn(t, script, 'end');
    await editor.watch(await editor.scope(scope), name);
    assert.deepEqual(
      await linesGoingBack(editor),
      labels.map((label) => script.line(label)),
    );
    assert.deepEqual(
      [editor.stopped.reason, editor.stopped.top.line],
      ['entry', script.line('first')],
    );
  });
}

test('a data breakpoint stops after a change going forward, and before it going back', async (t) => {
  const script = new Script(theft);
  const editor = await stopIn(t, script);
  await editor.watch(await editor.scope('Globals'), 'gold', 'gold < 50');
  const description = `gold changes from 50 to 20 on line ${script.line('steal')}, in Thief`;
  assert.equal((await editor.go('continue')).description, description);
  assert.equal(await editor.value('gold'), '20');
  assert.equal((await editor.go('reverseContinue')).description, description);
  assert.equal(await editor.value('gold'), '50');
});

test("stepping back from a task's first statement goes to the one that started it", async (t) => {
  const script = new Script(theft);
  const editor = await stopIn(t, script, 'lurk');
  assert.equal((await editor.go('stepBack')).top.line, script.line('start'));
  assert.equal((await editor.go('stepBack')).top.line, script.line('first'));
  assert.equal((await editor.go('stepBack')).description, 'The history goes back no further');
  await editor.mark(script);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, 'left 20\ndone\n');
});

test('one can go back, edit, and go on', async (t) => {
  const script = new Script(theft);
  const editor = await stopIn(t, script, 'steal', 'end');
  await editor.go('continue');
  await editor.go('reverseContinue');
  const stop = await editor.untilStop(() => {
    script.edit('gold - 30', 'gold - 5');
    script.edit('dim gold', "' two more\n' lines\ndim gold");
  });
  assert.deepEqual([stop.reason, stop.top.line], ['reload', script.line('steal')]);
  assert.equal(await editor.value('gold'), '50');
  await editor.mark(script);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, 'left 45\ndone\n');
});

test('a reload keeps the turn of a loop, and a save just before a request counts', async (t) => {
  const script = new Script(`
SUB Main
    for i = 1 to 4
        print i ' @print
    next
END SUB`);
  const editor = await stopIn(t, script, { at: 'print', condition: 'i = 3' });
  script.edit('print i', 'print i * 10');
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, '1\n2\n30\n40\n');
});

test('an error can be mended where it stopped', async (t) => {
  const script = new Script('SUB WAIT Main\ndelay 1 sec\ndim n = 0\nprint 6 / n\nEND SUB');
  const editor = await stopIn(t, script);
  assert.equal((await editor.go('continue')).reason, 'exception');
  assert.equal((await editor.untilStop(() => script.edit('n = 0', 'n = 2'))).top.line, 4);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, '3\n');
});

test('an edit that does not compile, or loses a task, leaves the old code running', async (t) => {
  const script = new Script(theft);
  const editor = await stopIn(t, script, 'mine');
  const before = await editor.everything();
  script.edit('gold - 30', 'glod');
  await editor.untilPrinted('stderr', /'glod' is not declared/);
  await editor.untilStop(() => script.save(theft.replaceAll('Thief', 'Burglar')));
  assert.match(editor.printed.important, /The old code goes on.*Thief/);
  assert.deepEqual(await editor.everything(), before);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, 'left 20\ndone\n');
});
