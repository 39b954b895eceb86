// How the editor dresses lines: those at which tasks wait, and those that are too long to fit.
import { countColumn, type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

const DEEPEST_HANG = 16;

/** Takes a label for the start of each line at which tasks wait. */
export const setWaits = StateEffect.define<Map<number, string>>();

export const waitMarks = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    for (const effect of effects) {
      if (!effect.is(setWaits)) continue;
      const ranges = [...effect.value].map(([start, label]) =>
        Decoration.line({ class: 'waiting', attributes: { 'data-wait': label } }).range(start),
      );
      return Decoration.set(ranges, true);
    }
    return marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A line that wraps goes on further in than it began, so that blocks keep their shape. */
export const hangingWrap = [
  EditorView.lineWrapping,
  EditorView.decorations.of(({ viewport, state }) => {
    const ranges: Range<Decoration>[] = [];
    for (let position = viewport.from; position <= viewport.to;) {
      const { from, to, text } = state.doc.lineAt(position);
      const indent = countColumn(text, state.tabSize, text.length - text.trimStart().length);
      const style = `--hang: ${Math.min(indent + 2, DEEPEST_HANG)}ch`;
      ranges.push(Decoration.line({ attributes: { style } }).range(from));
      position = to + 1;
    }
    return Decoration.set(ranges);
  }),
];
