// Spoken lines and the options of a choice, as text over the picture.
import { element, make, setText, showEach } from '../common/dom';
import { type Line, PLAIN_SIZE, type View } from './types';

const ACTOR_HEIGHT = 39;
const MOST_LINES = 12;

/** A speaker who is too near an edge for a bubble, or is not drawn, gets a caption. */
function hasBubble({ isSeen, x, y }: Line): boolean {
  return isSeen && x > 10 && x < PLAIN_SIZE.width - 10 && y > 85 && y < PLAIN_SIZE.height + 20;
}

function showLines(id: string, lines: Line[]): void {
  showEach(
    element(id, HTMLElement),
    lines.slice(0, MOST_LINES),
    () => make('p', '', make('b', ''), make('span', '')),
    ({ children, style }, { speaker, text, x, y }) => {
      setText(children[0], speaker && `${speaker}: `);
      setText(children[1], text);
      style.setProperty('--x', `${(100 * x) / PLAIN_SIZE.width}%`);
      style.setProperty('--y', `${(100 * (y - ACTOR_HEIGHT)) / PLAIN_SIZE.height}%`);
    },
  );
}

export function showSpeech({ lines, options }: View, pick: (index: number) => void): void {
  showLines('bubbles', lines.filter(hasBubble));
  showLines(
    'captions',
    lines.filter((line) => !hasBubble(line)),
  );
  showEach(
    element('options', HTMLElement),
    options,
    () => make('button', ''),
    (button, { index, text }) => {
      setText(button, text);
      button.onclick = () => pick(index);
    },
  );
}
