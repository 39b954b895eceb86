// Remembers each change to the files. The game may be running older code than the editor shows,
// after a rewind or an error, and its places must still lead to the right lines.
import type { ChangeDesc, Line, Text } from '@codemirror/state';
import type { Place } from './types';

interface Revision {
  texts: Text[];
  /** How it came from the one before. */
  change?: { file: number; desc: ChangeDesc };
}

export class Revisions {
  #names: string[] = [];
  #revisions: Revision[] = [];
  /** The number of the first. Numbers are never used again, so a late answer finds nothing. */
  #first = 1;

  get latest(): number {
    return this.#first + this.#revisions.length - 1;
  }

  begin(names: string[], texts: Text[]): void {
    this.#first = this.latest + 1;
    this.#names = names;
    this.#revisions = [{ texts }];
  }

  add(file: number, desc: ChangeDesc, text: Text): void {
    const texts = [...this.#revisions[this.#revisions.length - 1].texts];
    texts[file] = text;
    this.#revisions.push({ texts, change: { file, desc } });
  }

  /** The line as it was in the place's revision. */
  lineAt({ file, line, revision }: Place): Line | undefined {
    const text = this.#revisions[revision - this.#first]?.texts[this.#names.indexOf(file)];
    return text && line > 0 ? text.line(Math.min(line, text.lines)) : undefined;
  }

  /** Where a column of that line is now. By default it is the start of the statement. */
  find(place: Place, column?: number): { file: number; position: number } | undefined {
    const line = this.lineAt(place);
    if (!line) return undefined;
    const file = this.#names.indexOf(place.file);
    let position =
      line.from +
      (column
        ? [...line.text].slice(0, column - 1).join('').length
        : line.length - line.text.trimStart().length);
    for (const { change } of this.#revisions.slice(place.revision - this.#first + 1)) {
      if (change?.file === file) position = change.desc.mapPos(position, 1);
    }
    return { file, position };
  }
}
