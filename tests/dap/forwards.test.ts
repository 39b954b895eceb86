// Launching, breakpoints, stepping, variables, expressions, errors and choices.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { bin, Editor, Script, stopIn } from './editor';

const patrol = new Script(`
dim gold as long, bell as signal
FUNCTION Twice(n as long) as long
    dim doubled = n * 2 ' @twice
    return doubled ' @return
END FUNCTION
SUB WAIT Guard(rounds as long)
    for i = 1 to rounds ' @for
        gold = gold + 100 ' @earn
        delay 1 frames ' @nap
    next
    wait bell
END SUB
SUB WAIT Rest
    delay 1 sec ' @rest
    gold = gold + 1 ' @rested
END SUB
SUB WAIT Main
    ' a comment @comment
    bell = NewSignal() ' @first
    start Guard 3 ' @start
    gold = Twice(4) + 1 ' @call
    wait Rest ' @wait
    print "gold", gold ' @print
    bell.Emit ' @last
END SUB
`);

test('the stock client launches a script and hits a breakpoint', async () => {
  const client = new DebugClient(path.join(bin, 'ticklet'), 'dap', 'ticklet');
  await client.start();
  await client.hitBreakpoint(
    { program: patrol.path },
    { path: patrol.path, line: patrol.line('print') },
  );
  await client.stop();
});

test('a breakpoint moves to the next statement of its routine, or says why not', async (t) => {
  const editor = await stopIn(t, patrol);
  const breakpoints = [
    { line: patrol.line('comment') },
    { line: 2 },
    { line: patrol.line('call'), condition: 'gold >' },
  ];
  const { body } = await editor.setBreakpointsRequest({ source: patrol, breakpoints });
  assert.deepEqual(
    body.breakpoints.map((each) => [each.verified, each.message ?? each.line]),
    [
      [true, patrol.line('first')],
      [false, 'no statement of the running program is here'],
      [false, 'expected a value at the end'],
    ],
  );
});

test('conditions choose the stop, and log messages make none', async (t) => {
  const editor = await stopIn(
    t,
    patrol,
    { at: 'earn', condition: 'i = rounds and gold > 0' },
    { at: 'nap', logMessage: 'round {i} of {"x" & rounds}' },
    { at: 'print', condition: 'silver = 1' },
  );
  assert.deepEqual(await editor.values('Locals'), { rounds: '3', i: '3' });
  assert.equal(editor.printed.console, 'round 1 of x3\nround 2 of x3\n');
  assert.match((await editor.go('continue')).description!, /'silver' is not declared/);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.printed.stdout, 'gold 310\n');
});

test('steps follow one task across its waits', async (t) => {
  const editor = await stopIn(t, patrol);
  assert.deepEqual(
    [editor.stopped.reason, editor.stopped.top.line],
    ['entry', patrol.line('first')],
  );
  for (const [move, label] of [
    ['next', 'start'],
    ['next', 'call'],
    ['stepIn', 'twice'],
    ['next', 'return'],
    ['stepOut', 'call'],
    ['next', 'wait'],
    ['stepIn', 'rest'],
    ['next', 'rested'],
    ['stepOut', 'print'],
    ['next', 'last'],
  ] as const) {
    const stop = await editor.go(move);
    assert.deepEqual([stop.reason, stop.threadId, stop.top.line], ['step', 1, patrol.line(label)]);
  }
  assert.equal(await editor.value('gold'), '310');
});

test('each task is a thread, with its calls and what it waits for', async (t) => {
  const editor = await stopIn(t, patrol, 'earn');
  assert.deepEqual(await editor.threads(), [
    { id: 1, name: 'Main #0: sleeps, 300 jiffies left' },
    { id: 2, name: 'Guard #1: running' },
  ]);
  assert.deepEqual(
    (await editor.stack(1)).map((frame) => [frame.name, frame.line, frame.source?.path]),
    [
      ['Rest', patrol.line('rest'), patrol.path],
      ['Main', patrol.line('wait'), patrol.path],
    ],
  );
  assert.equal((await editor.go('next')).top.line, patrol.line('nap'));
  assert.equal((await editor.go('next')).top.line, patrol.line('for'));
  await editor.mark(patrol);
  assert.equal((await editor.go('next', 1)).top.line, patrol.line('rested'));
  assert.match((await editor.threads())[1].name, /^Guard #1: waits for signal/);
});

test('steps enter members and deferred calls, and timers run outside any task', async (t) => {
  const script = new Script(`
SUB Ring
    print "ring" ' @ring
END SUB
SUB Tidy
    print "tidy" ' @tidy
END SUB
SUB WAIT Member
    defer Tidy ' @member
END SUB
SUB WAIT Main
    all ' @all
        wait Member
        delay 1 sec
    end all
    do
        After 10 ms, Ring ' @after
    loop until Now > 0 ' @until
END SUB`);
  const editor = await stopIn(t, script);
  assert.equal((await editor.go('stepIn')).top.line, script.line('member'));
  const { threadId } = await editor.go('stepIn');
  assert.deepEqual(
    (await editor.stack(threadId)).map((frame) => frame.line),
    [script.line('tidy'), script.line('member')],
  );
  for (const label of ['after', 'until', 'ring']) {
    assert.equal((await editor.go('next')).top.line, script.line(label));
  }
  assert.deepEqual(await editor.threads(), [
    { id: editor.stopped.threadId, name: '(outside any task)' },
  ]);
});

const declarations = `
const LIVES = 3
const MOTTO = "on" & "ward"
type Hero
    name as string
    x, y as fixed
    pockets(1) as string
    pace as duration
    age as long
end type
dim party() as Hero, grid(2, 1) as long, many(999) as long, cook as actor, nobody as actor
dim action as routine, n = 99
SUB Idle
END SUB
SUB WAIT Main
    dim ada as Hero, primes = [2, 3, 5], n = -7, half = 0.5, yes = true, quote = "say ""é"""
    ada.name = "Ada"
    ada.x = 1.5
    ada.age = 36
    ada.pace = 250 ms
    ada.pockets(1) = "rope"
    party.Append ada
    grid(2, 1) = 8
    many(500) = 1
    cook = NewActor("Cook", 10, 20)
    action = Idle
    print "" ' @here
`;

test('variables show arrays, records and the properties of handles', async (t) => {
  const editor = await stopIn(t, new Script(`${declarations}END SUB`), 'here');
  const ada = '{name: "Ada", x: 1.5, y: 0, pockets: ["", "rope"], pace: 250 ms, age: 36}';
  assert.deepEqual(await editor.values('Locals'), {
    ada,
    primes: '[2, 3, 5]',
    n: '-7',
    half: '0.5',
    yes: 'true',
    quote: '"say ""é"""',
  });
  const [party, grid, many, cook, nobody, action] = await editor.children(
    await editor.scope('Globals'),
  );
  assert.deepEqual([party.type, party.value], ['Hero()', `[${ada}]`]);
  assert.deepEqual(
    [grid.value, nobody.value, action.value],
    ['[[0, 0], [0, 0], [0, 8]]', 'none', 'Idle'],
  );
  const [hero] = await editor.children(party.variablesReference);
  const pockets = (await editor.children(hero.variablesReference))[3];
  const rope = (await editor.children(pockets.variablesReference))[1];
  assert.deepEqual([rope.evaluateName, rope.value], ['party(0).pockets(1)', '"rope"']);
  assert.equal(many.indexedVariables, 1000);
  const page = await editor.children(many.variablesReference, { start: 499, count: 2 });
  assert.deepEqual(
    page.map((each) => `${each.name}=${each.value}`),
    ['499=0', '500=1'],
  );
  const properties = await editor.children(cook.variablesReference);
  assert.equal(properties.find((each) => each.evaluateName === 'cook.Y')?.value, '20');
});

test('an expression gives what the script itself would print', async (t) => {
  const expressions = `1 + 2 * 3; (1 + 2) * -3; n / 2; n mod 2; n / 2.0; half * half - 0.1; 0xFF;
    2147483647 + 1; -2147483648 / -1; N < 0 and not yes; yes or primes(n) = 0; "a" < "b"; 1 = 1.0;
    quote & n & yes & half; party(0).pockets(1); grid(2, 1); primes.Length; UBound(grid); 5.5 mod 2;
    Len(quote); Mid(quote, 5); InStr(quote, "y"); Max(n, 0.25); Abs(n); Sqrt(2); LIVES * 2; MOTTO;
    cook.X + cook.Y; cook.Name; nobody = none; cook <> nobody; action = Idle; FrameCount; WaitErr;
    EASE_LINEAR; ThisTask.Name`.split(/;\s*/);
  const prints = expressions.map((each) => `print "" & (${each})\n`).join('');
  const script = new Script(`${declarations}${prints}END SUB`);
  const printed = execFileSync(path.join(bin, 'ticklet'), ['run', script.path], { stdio: 'pipe' });
  const expected = printed.toString().split('\n').slice(1);
  const editor = await stopIn(t, script, 'here');
  for (const [i, expression] of expressions.entries()) {
    const value = await editor.value(expression);
    assert.equal(value.replace(/^"|"$/g, '').replaceAll('""', '"'), expected[i], expression);
  }
  for (const [expression, message] of [
    ['primes(3)', /index 3 is out of range/],
    ['1 / (n + 7)', /division by zero/],
    ['ada.height', /Hero has no 'height'/],
    ['nobody.X', /the actor is none/],
    ['Random(1, 6)', /could change the game/],
    ['Idle()', /could change the game/],
    ['Left(quote, -1)', /count/],
    ['yes + 1', /cannot be used on a bool and a long/],
    ['1 2', /expected an operator/],
    ['('.repeat(5000), /nested too deeply/],
  ] as const) {
    await assert.rejects(editor.value(expression), message);
  }
  assert.equal(await editor.finish(), 0);
});

const faulty = new Script(`
FUNCTION Share(people as long) as long
    return 12 / people ' @divide
END FUNCTION
SUB WAIT Main
    delay 1 sec
    print Share(0)
END SUB`);

test('a run-time error stops at its line, with its variables', async (t) => {
  const editor = await stopIn(t, faulty);
  const stop = await editor.go('continue');
  assert.deepEqual([stop.reason, stop.text], ['exception', 'division by zero']);
  assert.equal(stop.top.line, faulty.line('divide'));
  assert.deepEqual(await editor.values('Locals'), { people: '0' });
  const { body } = await editor.exceptionInfoRequest({ threadId: stop.threadId });
  assert.equal(body.description, 'division by zero');
  assert.equal(await editor.finish(), 1);
});

test('with the filter off, an error is only reported', async (t) => {
  const editor = await stopIn(t, faulty);
  await editor.setExceptionBreakpointsRequest({ filters: [] });
  assert.equal(await editor.finish(), 1);
  assert.match(editor.printed.stderr, /\.tks:3:\d+: error: division by zero\n$/);
});

test('choices are answered from the console, and asked again after going back', async (t) => {
  const script = new Script(`
SUB WAIT Main
    dim cook = NewActor("Cook", 0, 0)
    wait cook.Say "Tea?"
    dim answer = wait Choose("Yes", "No, thanks") ' @ask
    print answer ' @answered
END SUB`);
  const editor = await stopIn(t, script, 'ask', 'answered');
  for (const [answer, expected] of [
    ['2', '2'],
    [' yes ', '1'],
  ]) {
    editor.printed.console = '';
    await editor.continueRequest({ threadId: 1 });
    await editor.untilPrinted('console', /1\. Yes\n {2}2\. No, thanks\nTo choose/);
    assert.match((await editor.threads())[0].name, /waits in Choose$/);
    assert.equal(await editor.value('3 + 4', 'repl'), '7');
    await editor.untilStop(() => editor.value(answer, 'repl'));
    assert.equal(await editor.value('answer'), expected);
    assert.equal((await editor.go('reverseContinue')).top.line, script.line('ask'));
  }
  assert.equal(editor.printed.stdout, 'Cook: Tea?\n');
});

test('pause stops an endless loop, and a program that only waits', async (t) => {
  for (const body of ['n = n + 1', 'delay 1000 sec']) {
    const script = new Script(`dim n as long\nSUB WAIT Main\ndo\n${body}\nloop\nEND SUB`);
    const editor = await stopIn(t, script);
    await editor.continueRequest({ threadId: 1 });
    const stop = await editor.go('pause');
    assert.deepEqual([stop.reason, stop.top.name], ['pause', 'Main']);
    assert.equal((await editor.go('stepBack')).top.line, 4);
  }
});

test('an include with a BOM and CRLF has breakpoints, and lines can count from 0', async (t) => {
  const room = new Script("\uFEFFSUB Room\r\n    print 1 ' @in\r\nEND SUB\r\n", 'a room.tks');
  const script = new Script('include "a room.tks"\nSUB Main\nRoom\nEND SUB');
  const editor = new Editor(t);
  await editor.initializeRequest({ adapterID: 'ticklet', linesStartAt1: false });
  await editor.setBreakpointsRequest({ source: room, breakpoints: [{ line: 1 }] });
  await editor.send('launch', { program: script.path });
  const { top } = await editor.untilStop(() => editor.configurationDoneRequest());
  assert.deepEqual([top.line, top.source?.path], [1, room.path]);
});

test('launch takes the options of run, and says what is wrong', async (t) => {
  const script = new Script(
    'SUB WAIT Main\ndo\nprint Now, Random(1, 999)\ndelay(1)\nloop\nEND SUB',
  );
  const editor = new Editor(t);
  await editor.initializeRequest();
  for (const [args, message] of [
    [{}, /needs "program"/],
    [{ program: `${script.path}x` }, /No such file/],
    [{ program: new Script('SUB Main\nprint lievs\nEND SUB').path }, /2:7: error: 'lievs'/],
    [
      { program: new Script('dim a(1) as long\ndim b = a(Now + 5)\nSUB Main\nEND SUB').path },
      /index/,
    ],
    [{ program: script.path, rate: 'fast' }, /"rate" must be ntsc, pal/],
    [{ program: script.path, seed: -1 }, /"seed" must be a number/],
  ] as const) {
    await assert.rejects(editor.send('launch', args), message);
  }
  const args = ['--rate', 'pal', '--seed', '5', '--frames', '3'];
  await editor.send('launch', { program: script.path, rate: 'pal', seed: 5, frames: 3 });
  assert.equal(await editor.untilExit(() => editor.configurationDoneRequest()), 0);
  const expected = execFileSync(path.join(bin, 'ticklet'), ['run', script.path, ...args]);
  assert.equal(editor.printed.stdout, expected.toString());
});

test('broken messages and bad arguments leave the session as it was', async (t) => {
  const editor = await stopIn(t, patrol, 'twice');
  const before = await editor.everything();
  for (const bytes of [
    'Content-Length: 3\r\n\r\n{"a',
    'hello\r\n\r\n',
    'Content-Length: 2\r\n\r\n{}',
  ]) {
    editor.adapter.stdin!.write(bytes);
  }
  await assert.rejects(editor.send('fly'), /'fly' is not supported/);
  assert.equal(editor.printed.important.match(/A message was dropped/g)?.length, 3);
  const commands =
    `launch attach setBreakpoints setDataBreakpoints dataBreakpointInfo stackTrace scopes
    variables evaluate exceptionInfo`.split(/\s+/);
  const fields =
    `threadId frameId variablesReference start count levels startFrame source breakpoints
    expression name program`.split(/\s+/);
  for (const junk of [null, -1, 1, 2 ** 53, 1.5, 'x', [], [null, { dataId: '{}' }], { path: 5 }]) {
    const args = Object.fromEntries(fields.map((field) => [field, junk]));
    await Promise.allSettled(commands.map((command) => editor.send(command, args)));
  }
  assert.deepEqual(await editor.everything(), before);
});

test('enums show their members, and steps follow dialogue and jumps', async (t) => {
  const script = new Script(`
enum Mood
    CALM, CROSS
end enum
const WORST = Mood.CROSS
dim moods = [CALM, CROSS], cook as actor
SUB WAIT Kitchen ' @count
    once ' @once
        cook: "Out!" ' @line
    end once
    print Visits(Kitchen) ' @visits
END SUB
SUB WAIT Main
    dim temper = CROSS
    cook = NewActor("Cook", 0, 0)
    jump Kitchen ' @jump
END SUB`);
  const editor = await stopIn(t, script, { at: 'jump', condition: 'temper = Mood.CROSS' });
  const [temper] = await editor.children(await editor.scope('Locals'));
  assert.deepEqual([temper.type, temper.value], ['Mood', 'CROSS']);
  assert.equal(await editor.value('WORST & (CALM < temper) & moods(CALM)'), '"CROSStrueCALM"');
  for (const label of ['count', 'once', 'line', 'visits']) {
    assert.equal((await editor.go('next')).top.line, script.line(label));
  }
  assert.equal((await editor.stack(1)).length, 1);
  const globals = await editor.values('Globals');
  assert.deepEqual(Object.keys(globals), ['moods', 'cook', 'Visits(Kitchen)', 'Visits(Main)']);
  assert.equal(globals.moods, '[CALM, CROSS]');
  assert.equal(await editor.value('Visits(Kitchen)'), globals['Visits(Kitchen)']);
  await editor.go('reverseContinue');
  assert.equal(editor.stopped.top.line, script.line('jump'));
});

test('a map shows its entries, and one of them can be watched', async (t) => {
  const script = new Script(`
dim bag as map(string, long)
SUB Main
    bag("rope") = 1
    bag("key") = 2 ' @key
    bag("pie") = 3
    bag.Remove "rope"
    print bag.Length ' @end
END SUB`);
  const editor = await stopIn(t, script, 'end');
  const [bag] = await editor.children(await editor.scope('Globals'));
  assert.deepEqual([bag.type, bag.value], ['map(string, long)', '{"key": 2, "pie": 3}']);
  const entries = await editor.children(bag.variablesReference);
  assert.deepEqual(
    entries.map((each) => each.evaluateName),
    ['bag("key")', 'bag("pie")'],
  );
  assert.equal(await editor.value('bag("pie") & bag.Length & bag.Contains("rope")'), '"32false"');
  await assert.rejects(editor.value('bag("rope")'), /no such key/);
  await editor.watch(bag.variablesReference, entries[0].name);
  assert.equal((await editor.go('reverseContinue')).top.line, script.line('key'));
});
