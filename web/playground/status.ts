// The line under the editor, which says what became of the last edit.
import { element, make } from '../common/dom';

export interface Notice {
  tone: 'good' | 'error';
  text: string;
  /** What the visitor can do next. */
  hint?: string;
  /** A button that leads to the cause. */
  link?: { label: string; follow(): void };
}

export function showStatus({ tone, text, hint = '', link }: Notice): void {
  const status = element('status', HTMLElement);
  const buttons = link
    ? [Object.assign(make('button', '', link.label), { onclick: link.follow }), ' ']
    : [];
  status.className = tone;
  status.replaceChildren(...buttons, make('b', '', text), ' ', hint);
}

/** Makes a sentence of one of the compiler's messages. */
export function sentence(words: string): string {
  return words && words[0].toUpperCase() + words.slice(1) + (/[.?!]$/.test(words) ? '' : '.');
}
