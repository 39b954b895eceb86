// Runs and draws the game away from the page, so that no script can freeze the page.
import { expose, transfer } from 'comlink';
import createEngine from 'playground-engine';
import type { Input } from '../common/controls';
import { type Actor, drawScene, emptyScene, type Sprite } from './picture';
import { MAX_MESSAGES } from './types';
import type {
  Candidate,
  Line,
  Message,
  Problem,
  ScriptFile,
  Source,
  Task,
  Update,
  View,
} from './types';

function emptyView(): View {
  return {
    hasGame: false,
    hasEnded: false,
    frame: 0,
    oldest: 0,
    newest: 0,
    inCutscene: false,
    taskCount: 0,
    tasks: [],
    lines: [],
    options: [],
  };
}

/** What the engine has reported since the last update. */
function noNews(): Pick<Update, 'hasBegun' | 'messages' | 'error' | 'problems'> {
  return { hasBegun: false, messages: [], problems: [] };
}

let view = emptyView();
let scene = emptyScene();
let news = noNews();
let candidates: Candidate[] = [];
let pictureWidth = 0;

function hear(message: Message): void {
  if (message.kind === 'start') {
    [news.hasBegun, news.messages] = [true, []];
    return;
  }
  if (message.kind === 'error') news.error ??= message;
  if (news.messages.push(message) === 2 * MAX_MESSAGES) news.messages.splice(0, MAX_MESSAGES);
}

/** The engine takes its texts from here, and passes all that it finds to the sink. */
const texts: Uint8Array[] = [];
const sink = {
  message: hear,
  problem: (problem: Omit<Problem, 'revision'>) => news.problems.push({ ...problem, revision: 0 }),
  candidate: (candidate: Candidate) => candidates.push(candidate),
  timeline: (frames: Partial<View>) => Object.assign(view, frames, { hasGame: true }),
  summary: (summary: Partial<View>) => Object.assign(view, summary),
  line: (line: Line) => view.lines.push(line),
  option: (option: View['options'][0]) => view.options.push(option),
  task: (task: Task) => view.tasks.push(task),
  score: (score: number) => (scene.score = score),
  pixels: (pixels: Uint32Array) => (scene.pixels = pixels),
  bullets: (bullets: Float32Array) => (scene.bullets = bullets),
  walkbox: (corners: Int32Array) => scene.walkboxes.push(corners),
  sprite: (sprite: Sprite) => scene.sprites.push(sprite),
  actor: (actor: Actor) => scene.actors.push(actor),
};

let engine: Awaited<ReturnType<typeof createEngine>>;
const encoder = new TextEncoder();

function setFiles(files: ScriptFile[]): void {
  engine._project_clear();
  for (const { name, text } of files) {
    texts.push(encoder.encode(name), encoder.encode(text));
    engine._project_add_file();
  }
}

function update(ok: boolean): Update {
  [view, scene] = [emptyView(), emptyScene()];
  engine._game_describe();
  const result = { ok, view, ...news, ...drawScene(scene, pictureWidth) };
  news = noNews();
  return transfer(result, [result.picture]);
}

const api = {
  async open(): Promise<void> {
    engine = await createEngine({ texts, sink });
  },

  /** In the screen's pixels. */
  setPictureWidth(width: number): void {
    pictureWidth = width;
  },

  reset: (isAdventure: boolean, isTouch: boolean): void => engine._game_reset(isAdventure, isTouch),

  edit({ files, revision }: Source, restarts: boolean): Update {
    setFiles(files);
    const ok = !!engine._game_edit(revision, restarts);
    for (const problem of news.problems) problem.revision = revision;
    return update(ok);
  },

  advance(ms: number, { held, pressed, x, y, pressedKeys }: Input): Update {
    for (const key of pressedKeys) engine._game_press_key(key);
    const hasPointer = x > 0 || y > 0; // or the adventure draws one in the corner from the start
    return update(!!engine._game_advance(ms, held, pressed, hasPointer ? x : -1, y));
  },

  seek(frame: number): Update {
    engine._game_seek(frame);
    return update(true);
  },

  pick: (option: number): void => engine._game_pick(option),
  skip: (): void => engine._game_skip(),

  /** `position` counts UTF-16 units. */
  complete(files: ScriptFile[], file: number, position: number): Candidate[] {
    setFiles(files);
    candidates = [];
    engine._project_complete(file, encoder.encode(files[file].text.slice(0, position)).length);
    return candidates;
  },
};

export type Api = typeof api;
expose(api);
