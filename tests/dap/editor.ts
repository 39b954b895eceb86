// What the debugger's tests share: an editor, built on the protocol's own test client, and games.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, type TestContext } from 'node:test';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import type { DebugProtocol as P } from '@vscode/debugprotocol';

export const bin = path.join(process.env.BUILD ?? 'build', 'bin');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ticklet dap é '));
after(() => fs.rmSync(folder, { recursive: true }));

let scripts = 0;

/** A script in a file. A comment such as `' @name` labels its line. */
export class Script {
  readonly path: string;
  text = '';

  constructor(text: string, name = `script${++scripts}.tks`) {
    this.path = path.join(folder, name);
    this.save(text);
  }

  save(text: string): void {
    this.text = text;
    fs.writeFileSync(this.path, text);
  }

  edit(from: string, to: string): void {
    assert.ok(this.text.includes(from));
    this.save(this.text.replace(from, to));
  }

  line(label: string): number {
    const index = this.text.split(/\r?\n/).findIndex((line) => line.endsWith(`@${label}`));
    assert.ok(index >= 0, `no line is labelled ${label}`);
    return index + 1;
  }
}

export type Stop = P.StoppedEvent['body'] & { threadId: number; top: P.StackFrame };
export type Mark = string | (Partial<P.SourceBreakpoint> & { at: string });
type Move = 'continue' | 'next' | 'stepIn' | 'stepOut' | 'stepBack' | 'reverseContinue' | 'pause';

export class Editor extends DebugClient {
  readonly adapter: ChildProcess;
  readonly printed: Record<string, string> = { stdout: '', stderr: '', console: '', important: '' };
  stopped!: Stop;

  /** The client cannot send broken bytes by itself, so this starts the adapter for it. */
  constructor(t: TestContext) {
    super('', '', 'ticklet');
    this.defaultTimeout = 30_000;
    this.adapter = spawn(path.join(bin, 'ticklet'), ['dap'], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.connect(this.adapter.stdout!, this.adapter.stdin!);
    this.on('output', ({ body }: P.OutputEvent) => (this.printed[body.category!] += body.output));
    const exit = once(this.adapter, 'exit');
    t.after(async () => {
      this.adapter.stdin!.end();
      const [status] = await exit;
      assert.equal(status, this.adapter.killed ? null : 0);
    });
  }

  /** Unlike waitForEvent, this leaves no timer behind to keep the tests waiting. */
  async event<T extends P.Event>(name: string): Promise<T['body']> {
    const [event] = await once(this, name, { signal: AbortSignal.timeout(this.defaultTimeout) });
    return (event as T).body;
  }

  async begin(request: 'launch' | 'attach', args: object): Promise<void> {
    await this.initializeRequest();
    await Promise.all([this.event('initialized'), this.send(request, args)]);
  }

  async mark(script: Pick<Script, 'path' | 'line'>, ...marks: Mark[]): Promise<P.Breakpoint[]> {
    const breakpoints = marks.map((mark) =>
      typeof mark === 'string'
        ? { line: script.line(mark) }
        : { ...mark, line: script.line(mark.at) },
    );
    const source = { path: script.path };
    return (await this.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  }

  /** Does something, and waits for the stop that follows. */
  async untilStop(action: () => unknown): Promise<Stop> {
    const [body] = await Promise.all([this.event<P.StoppedEvent>('stopped'), action()]);
    const threadId = body.threadId!;
    this.stopped = { ...body, threadId, top: (await this.stack(threadId))[0] };
    return this.stopped;
  }

  go(move: Move, threadId = this.stopped?.threadId ?? 1): Promise<Stop> {
    return this.untilStop(() => this.send(move, { threadId }));
  }

  /** Returns the exit code. */
  async untilExit(action: () => unknown): Promise<number> {
    const exited = this.event<P.ExitedEvent>('exited');
    await Promise.all([exited, this.event('terminated'), action()]);
    return (await exited).exitCode;
  }

  finish(): Promise<number> {
    return this.untilExit(() => this.continueRequest({ threadId: this.stopped.threadId }));
  }

  async untilPrinted(category: string, pattern: RegExp): Promise<void> {
    while (!pattern.test(this.printed[category])) await this.event('output');
  }

  async stack(threadId: number): Promise<P.StackFrame[]> {
    return (await this.stackTraceRequest({ threadId })).body.stackFrames;
  }

  async threads(): Promise<P.Thread[]> {
    return (await this.threadsRequest()).body.threads;
  }

  async children(variablesReference: number, page = {}): Promise<P.Variable[]> {
    return (await this.variablesRequest({ variablesReference, ...page })).body.variables;
  }

  async scope(name: string, frameId = this.stopped.top.id): Promise<number> {
    const { scopes } = (await this.scopesRequest({ frameId })).body;
    return scopes.find((scope) => scope.name === name)!.variablesReference;
  }

  async values(name: string, frameId?: number): Promise<Record<string, string>> {
    const variables = await this.children(await this.scope(name, frameId));
    return Object.fromEntries(variables.map((each) => [each.name, each.value]));
  }

  async value(expression: string, context = 'watch'): Promise<string> {
    const frameId = this.stopped?.top.id;
    return (await this.evaluateRequest({ expression, frameId, context })).body.result;
  }

  async watch(variablesReference: number, name: string, condition?: string): Promise<void> {
    const { dataId } = (await this.dataBreakpointInfoRequest({ variablesReference, name })).body;
    const breakpoints = [{ dataId: dataId!, condition }];
    assert.ok((await this.setDataBreakpointsRequest({ breakpoints })).body.breakpoints[0].verified);
  }

  /** All that can be seen at a stop: each task's wait, calls and locals, and the globals. */
  async everything(): Promise<unknown> {
    const describeFrame = async (frame: P.StackFrame) => [
      `${frame.name}:${frame.line}:${frame.column}`,
      await this.values('Locals', frame.id),
    ];
    const describeThread = async (thread: P.Thread) => [
      thread.name,
      await Promise.all((await this.stack(thread.id)).map(describeFrame)),
    ];
    return Promise.all([
      this.stopped.threadId,
      this.value('FrameCount & ":" & Now & ":" & WaitErr'),
      this.values('Globals'),
      Promise.all((await this.threads()).map(describeThread)),
    ]);
  }
}

/** Launches a script, and runs it to its first stop. With no marks that is its entry. */
export async function stopIn(t: TestContext, script: Script, ...marks: Mark[]): Promise<Editor> {
  const editor = new Editor(t);
  await editor.begin('launch', { program: script.path, stopOnEntry: !marks.length });
  await editor.mark(script, ...marks);
  await editor.untilStop(() => editor.configurationDoneRequest());
  return editor;
}

export interface Game {
  port: number;
  /** All that it printed after its port, once it has ended well. */
  ended: Promise<string>;
}

export async function startGame(t: TestContext, program: string, args: string[]): Promise<Game> {
  const game = spawn(path.join(bin, program), args, { stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  t.after(() => game.kill());
  game.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  const ended = once(game, 'close').then(([status]) => {
    assert.equal(status, game.killed ? null : 0);
    return output.replace(/.*127\.0\.0\.1:\d+.*\n/, '');
  });
  while (!output.includes('\n')) await once(game.stdout, 'data');
  return { port: Number(/127\.0\.0\.1:(\d+)/.exec(output)?.[1]), ended };
}
