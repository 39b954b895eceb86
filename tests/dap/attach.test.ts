// Attaching to games. Each test starts its own, and talks only to the port that the game printed.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test, type TestContext } from 'node:test';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { Editor, type Mark, Script, startGame } from './editor';

const source = `
dim total as long, pokes as long, words as string
SUB Poke
    pokes = pokes + 1 ' @poke
END SUB
SUB WAIT Dreamer
    wait Nap(false)
    wait Nap(true) ' @dream
END SUB
SUB WAIT Main
    start Dreamer
    do
        total = total + Input() * Random(1, 9) + pokes ' @add
        words = words & total mod 10
        if FrameCount mod 60 = 0 then print total
        delay(1) ' @wait
    loop
END SUB`;

const play = (t: TestContext, script: Script, mode: string) =>
  startGame(t, 'tests/dap_game', [script.path, mode]);

async function attach(t: TestContext, port: number, script: Script, ...marks: Mark[]) {
  const editor = new Editor(t);
  await editor.begin('attach', { port, program: script.path });
  await editor.setExceptionBreakpointsRequest({ filters: [] });
  await editor.untilStop(async () => {
    await editor.mark(script, ...marks);
    await editor.configurationDoneRequest();
  });
  return editor;
}

test("debugging changes no hash, no output and no recording, and keeps the game's input", async (t) => {
  const script = new Script(source);
  const plain = await play(t, script, 'plain');
  const game = await play(t, script, 'waits');
  const editor = await attach(t, game.port, script, { at: 'add', condition: 'FrameCount = 120' });
  const present = await editor.everything();
  assert.equal(await editor.value('ANSWER + pokes'), '44');
  await editor.mark(script, { at: 'wait', condition: 'FrameCount = 40' });
  await editor.go('reverseContinue');
  await editor.go('stepBack');
  assert.equal(await editor.value('FrameCount & " " & pokes'), '"40 0"');
  await editor.mark(script, { at: 'add', condition: 'FrameCount = 120' });
  await editor.go('continue');
  assert.deepEqual(await editor.everything(), present);
  await editor.go('stepBack');
  await editor.disconnectRequest();
  assert.equal(await game.ended, await plain.ended);
});

test('an error in a C task stops, and a call between steps can only go forwards', async (t) => {
  const script = new Script(source);
  const game = await play(t, script, 'waits');
  const editor = await attach(t, game.port, script, 'add');
  await editor.setExceptionBreakpointsRequest({ filters: ['errors'] });
  await editor.mark(script, 'poke');
  const stop = await editor.go('continue');
  assert.deepEqual([stop.text, stop.top.line], ['a bad dream', script.line('dream')]);
  await editor.everything();
  assert.equal((await editor.go('continue')).top.line, script.line('poke'));
  await assert.rejects(editor.stepBackRequest(editor.stopped), /between steps/);
  assert.equal((await editor.go('next')).top.name, 'Main');
});

test('a client that vanishes, even in the past, leaves the game running', async (t) => {
  const script = new Script(source);
  const plain = await play(t, script, 'plain');
  for (const stepsBack of [0, 9]) {
    const game = await play(t, script, 'waits');
    const editor = await attach(t, game.port, script, { at: 'add', condition: 'FrameCount > 70' });
    for (let i = 0; i < stepsBack; i++) await editor.go('stepBack');
    editor.adapter.kill('SIGKILL');
    assert.equal(await game.ended, await plain.ended);
  }
});

test('a running game outlives broken messages, and takes one editor at a time', async (t) => {
  const script = new Script(source);
  const game = await play(t, script, 'runs');
  for (const bytes of [
    'GET / HTTP/1.1\r\n\r\n',
    'Content-Length: 99999999999\r\n\r\n',
    'Content-Length: 5\r\n\r\n{{{{{',
    'Content-Length: 50\r\n\r\n{"seq"',
  ]) {
    await once(net.connect(game.port, '127.0.0.1').end(bytes).resume(), 'close');
  }
  const silent = net.connect(game.port, '127.0.0.1');
  await once(silent, 'connect');
  const first = await attach(t, game.port, script, 'add');
  silent.destroy();
  await first.mark(script);
  await first.continueRequest(first.stopped);
  await assert.rejects(new Editor(t).begin('attach', { port: game.port }), /another editor/);
  assert.equal((await first.go('pause')).top.name, 'Main');
  await first.disconnectRequest();

  const direct = new DebugClient('', '', 'ticklet');
  await direct.start(game.port);
  await direct.initializeRequest();
  await assert.rejects(direct.launchRequest({}), /attach to it instead/);
  await direct.stop();

  const second = await attach(t, game.port, script, 'wait');
  await second.untilStop(() => script.edit('delay(1)', 'print "bye"\ndelay(1)'));
  await second.mark(script);
  await Promise.all([second.event('terminated'), second.continueRequest(second.stopped)]);
  assert.match(await game.ended, /frames=/);
});

test('the adventure is stopped, rewound and let go, and ends with the same hash', async (t) => {
  const quay = path.resolve('demos/adventure/script/quay.tks');
  const lines = fs.readFileSync(quay, 'utf8').split('\n');
  const line = lines.findIndex((text) => text.startsWith('SUB WAIT TakeKey')) + 1;
  const plain = await startGame(t, 'adventure', ['--headless']);
  const game = await startGame(t, 'adventure', ['--headless', '--debug', '--debug-port', '0']);
  const editor = new Editor(t);
  await editor.begin('attach', { port: game.port });
  const breakpoints = [{ line }];
  await editor.setBreakpointsRequest({ source: { path: quay }, breakpoints });
  const stop = await editor.untilStop(() => editor.configurationDoneRequest());
  assert.equal(stop.top.source?.path, quay);
  await editor.setBreakpointsRequest({ source: { path: quay }, breakpoints: [] });
  assert.equal(await editor.value('pip.Name'), '"Pip"');
  const before = await editor.everything();
  for (const move of ['stepIn', 'stepBack'] as const) {
    for (let i = 0; i < 5; i++) await editor.go(move);
  }
  assert.deepEqual(await editor.everything(), before);
  await editor.watch(await editor.scope('Globals'), 'pip');
  assert.equal((await editor.go('reverseContinue')).reason, 'data breakpoint');
  await Promise.all([once(editor.adapter, 'exit'), editor.disconnectRequest()]);
  assert.equal(await game.ended, await plain.ended);
  assert.equal(editor.printed.important, '');
});

test("Skyraid's last boss is stopped and stepped back, and ends with the same hash", async (t) => {
  const moth = path.resolve('demos/skyraid/finale/moth.tks');
  const lines = fs.readFileSync(moth, 'utf8').split('\n');
  const line = lines.findIndex((text) => text.includes('bloom += 1')) + 1;
  const options = ['--headless', '--stage', '4', '--frames', '400'];
  const plain = await startGame(t, 'skyraid', options);
  const game = await startGame(t, 'skyraid', [...options, '--debug', '--debug-port', '0']);
  const editor = new Editor(t);
  await editor.begin('attach', { port: game.port });
  await editor.setBreakpointsRequest({ source: { path: moth }, breakpoints: [{ line }] });
  await editor.untilStop(() => editor.configurationDoneRequest());
  await editor.go('continue');
  assert.equal(await editor.value('bloom'), '1');
  await editor.go('reverseContinue');
  assert.equal(await editor.value('bloom'), '0');
  await Promise.all([once(editor.adapter, 'exit'), editor.disconnectRequest()]);
  assert.equal(await game.ended, await plain.ended);
});

test('a game stopped between frames can go back, and be edited', async (t) => {
  const script = new Script(source);
  const game = await play(t, script, 'waits');
  const editor = new Editor(t);
  await editor.begin('attach', { port: game.port, program: script.path, stopOnEntry: true });
  assert.equal((await editor.untilStop(() => editor.configurationDoneRequest())).reason, 'entry');
  const start = await editor.everything();
  await editor.go('stepBack');
  assert.deepEqual(await editor.everything(), start);
  const stop = await editor.untilStop(() => script.edit('print total', 'print "bye"'));
  assert.equal(stop.reason, 'reload');
  await editor.disconnectRequest();
  assert.match(await game.ended, /^bye\nframes=60 /);
});
