// What passes between the page and the worker that runs the engine.

export interface ScriptFile {
  name: string;
  text: string;
}

export interface Project {
  /** The first is the main one. */
  files: ScriptFile[];
  /** The adventure's own pictures take the place of plain shapes. */
  isAdventure: boolean;
}

/** The editor's files at one moment. Each change to them makes a new revision. */
export interface Source {
  files: ScriptFile[];
  revision: number;
}

/** Lines count from 1. The file is empty, and the line zero, if there is no such place. */
export interface Place {
  file: string;
  line: number;
  revision: number;
}

export interface Problem extends Place {
  isWarning: boolean;
  /** From 1, in code points. */
  column: number;
  message: string;
  fix: string;
}

export interface Message extends Place {
  kind: 'start' | 'print' | 'note' | 'error';
  frame: number;
  text: string;
}

/** An lsp_candidate. */
export interface Candidate {
  name: string;
  rank: number;
  detail: string;
  text: string;
}

export interface Task extends Place {
  name: string;
  depth: number;
  paused: boolean;
  /** Until the wait ends. Negative if that is not known. */
  seconds: number;
}

export interface Line {
  speaker: string;
  text: string;
  /** The speaker is drawn, with its feet at x and y. */
  isSeen: boolean;
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A picture's size in the game's own pixels. */
export const PLAIN_SIZE: Size = { width: 320, height: 240 };
export const ADVENTURE_SIZE: Size = { width: 320, height: 200 };

/** The most lines of output that are kept. */
export const MAX_MESSAGES = 200;

export interface View {
  hasGame: boolean;
  hasEnded: boolean;
  /** The frame that is shown, and the first and last that the history holds. */
  frame: number;
  oldest: number;
  newest: number;
  inCutscene: boolean;
  taskCount: number;
  /** Only the first, if there are many. */
  tasks: Task[];
  lines: Line[];
  options: { index: number; text: string }[];
}

/** The answer to each call that can change the game. */
export interface Update {
  ok: boolean;
  /** The game has started afresh. */
  hasBegun: boolean;
  view: View;
  picture: ImageBitmap;
  size: Size;
  messages: Message[];
  /** The first of the run-time errors and refusals. */
  error?: Message;
  problems: Problem[];
}
