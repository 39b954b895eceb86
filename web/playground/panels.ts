// The panels beside the script: the task tree and the output.
import { element, make, setText, showEach } from '../common/dom';
import { MAX_MESSAGES, type Message, type Place, type Task, type View } from './types';

const DEEPEST_INDENT = 8;

/** On a small screen the panels share one place, and each has a tab. */
export function showPanel(name: string): void {
  document.body.dataset.panel = name;
}

export function timeLeft({ paused, seconds }: Task): string {
  return paused ? 'paused' : seconds >= 0 ? `${seconds.toFixed(2)} s` : '';
}

export interface Lines {
  statementAt(place: Place): string;
  goTo(place: Place): void;
}

/** Rows change hands as tasks come and go, even between a press and its release. */
let pressedTask: Task | undefined;

export function showTasks({ tasks, taskCount }: View, lines: Lines): void {
  const count = tasks.length < taskCount ? `${tasks.length} of ${taskCount}` : `${taskCount}`;
  setText(element('task-count', HTMLElement), count);
  showEach(
    element('tasks', HTMLElement),
    tasks,
    () => make('button', '', ...['name', 'statement', 'left'].map((part) => make('span', part))),
    (row, task) => {
      row.style.setProperty('--depth', `${Math.min(task.depth, DEEPEST_INDENT)}`);
      row.classList.toggle('child', task.depth > 0);
      setText(row.children[0], task.name);
      setText(row.children[1], lines.statementAt(task));
      setText(row.children[2], timeLeft(task));
      row.onpointerdown = () => (pressedTask = task);
      row.onclick = ({ detail: clicks }) => lines.goTo(clicks && pressedTask ? pressedTask : task);
    },
  );
}

/** What the game has printed, up to the frame that is shown. */
export class Output {
  #list = element('output', HTMLElement);
  #messages: Message[] = [];

  /** Playing on from an earlier frame ends what came after it. */
  dropAfter(frame: number): void {
    this.#messages = this.#messages.filter((message) => message.frame <= frame);
  }

  add(news: Message[]): void {
    this.#messages = [...this.#messages, ...news].slice(-MAX_MESSAGES);
  }

  show(frame: number): void {
    const list = this.#list;
    const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 4;
    const shown = this.#messages.filter((message) => message.frame <= frame);
    showEach(
      list,
      shown,
      () => make('div', ''),
      (row, { kind, file, line, text }) => {
        row.className = kind;
        setText(row, line ? `${file}:${line}: ${text}` : text);
      },
    );
    setText(element('output-count', HTMLElement), shown.length ? `${shown.length}` : '');
    if (isAtEnd) list.scrollTop = list.scrollHeight;
  }
}
