// Completion, and a name's description under the pointer. Both come from the compiler.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
} from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { EditorView, hoverTooltip, keymap } from '@codemirror/view';
import { make } from '../common/dom';
import type { Candidate } from './types';

/** Gives the names that can stand at a position of the file that is shown. */
export type FindCandidates = (position: number) => Promise<Candidate[]>;

function describe({ detail, text }: Candidate): HTMLElement {
  const parts = text.split('`').map((part, i) => (i % 2 ? make('code', '', part) : part));
  return make('div', 'description', make('code', '', detail), make('p', '', ...parts));
}

function completionOf(candidate: Candidate): Completion {
  const { name, rank, detail } = candidate;
  const info = detail ? () => describe(candidate) : undefined;
  return { label: name, boost: -rank, info };
}

function candidateNamed(word: string, candidates: Candidate[]): Candidate | undefined {
  return candidates.find(({ name }) => name.toLowerCase() === word.toLowerCase());
}

export function suggestions(find: FindCandidates): Extension {
  async function complete(context: CompletionContext) {
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u)?.text ?? '';
    const from = context.pos - word.length;
    const followsDot = context.state.sliceDoc(Math.max(0, from - 1), from) === '.';
    if (/^\d/.test(word) || !(followsDot || word || context.explicit)) return null;
    const candidates = await find(context.pos);
    // With a whole name typed, Enter must end the line.
    if (!context.explicit && candidateNamed(word, candidates)) return null;
    return { from, options: candidates.map(completionOf) };
  }

  /** A pointer that was left on a name by a click is not asking about it. */
  let isTyping = false;

  async function hover({ state }: EditorView, position: number) {
    const word = state.wordAt(position);
    const found = word && candidateNamed(state.sliceDoc(word.from, word.to), await find(word.to));
    if (isTyping || !found?.detail) return null;
    return { pos: word?.from ?? position, end: word?.to, create: () => ({ dom: describe(found) }) };
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    keymap.of([{ key: 'Tab', run: acceptCompletion }]),
    EditorView.domEventObservers({
      keydown: () => (isTyping = true),
      mousemove: () => (isTyping = false),
    }),
    hoverTooltip(hover, { hideOnChange: true, hoverTime: 500 }),
  ];
}
