// The CodeMirror editor, with a tab for each of the project's files.
import { indentWithTab } from '@codemirror/commands';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap, type ViewUpdate } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { element, make, setText, showEach } from '../common/dom';
import { hangingWrap, setWaits, waitMarks } from './line_marks';
import { showPanel, timeLeft } from './panels';
import { Revisions } from './revisions';
import { suggestions } from './suggestions';
import type { Candidate, Place, Problem, ScriptFile, Source, Task } from './types';

export interface EditorListener {
  /** `isNewScript` is true if nothing is left of the main file's old text. */
  onChange(isNewScript: boolean): void;
  onRestart(): void;
  complete(file: number, position: number): Promise<Candidate[]>;
}

export class Editor {
  #view = new EditorView({ parent: element('editor', HTMLElement) });
  #revisions = new Revisions();
  #listener: EditorListener;
  #extensions: Extension;
  #files: {
    name: string;
    state: EditorState;
    scroll?: ReturnType<EditorView['scrollSnapshot']>;
  }[] = [];
  #shown = 0;
  #problems: Problem[] = [];
  #tasks: Task[] = [];

  constructor(language: Extension, listener: EditorListener) {
    this.#listener = listener;
    const restart = { key: 'Mod-Enter', run: () => (listener.onRestart(), true) };
    this.#extensions = [
      Prec.high(keymap.of([restart])),
      suggestions((position) => listener.complete(this.#shown, position)),
      [basicSetup, language, waitMarks, hangingWrap, keymap.of([indentWithTab])],
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ 'aria-label': 'The script' }),
      EditorView.updateListener.of((update) => this.#note(update)),
    ];
  }

  get source(): Source {
    const files = this.#files.map(({ name, state }) => ({ name, text: state.doc.toString() }));
    return { files, revision: this.#revisions.latest };
  }

  get revision(): number {
    return this.#revisions.latest;
  }

  open(files: ScriptFile[]): void {
    this.#files = files.map(({ name, text }) => ({
      name,
      state: EditorState.create({ doc: text, extensions: this.#extensions }),
    }));
    this.#revisions.begin(
      files.map(({ name }) => name),
      this.#files.map(({ state }) => state.doc),
    );
    this.#show(0);
  }

  #note({ state, changes, docChanged }: ViewUpdate): void {
    this.#files[this.#shown].state = state;
    if (!docChanged) return;
    let keepsText = false;
    changes.iterGaps(() => (keepsText = true));
    this.#revisions.add(this.#shown, changes.desc, state.doc);
    this.#listener.onChange(this.#shown === 0 && !keepsText);
  }

  #show(file: number): void {
    const { state, scroll } = this.#files[file];
    this.#shown = file;
    this.#view.setState(state);
    this.#view.scrollDOM.scrollTo(0, 0);
    if (scroll) this.#view.dispatch({ effects: scroll });
    this.showProblems(this.#problems);
    this.showWaits(this.#tasks);
  }

  #switchTo(file: number): void {
    showPanel('script');
    if (file === this.#shown) return;
    this.#files[this.#shown].scroll = this.#view.scrollSnapshot();
    this.#show(file);
  }

  #showTabs(): void {
    const errors = this.#problems.filter(({ isWarning }) => !isWarning);
    showEach(
      element('files', HTMLElement),
      [...this.#files.entries()],
      () => make('button', ''),
      (tab, [index, { name }]) => {
        setText(tab, name);
        tab.ariaCurrent = String(index === this.#shown);
        tab.classList.toggle(
          'error',
          errors.some((error) => this.#revisions.find(error)?.file === index),
        );
        tab.onclick = () => this.#switchTo(index);
      },
    );
  }

  /** The compiler gives a point. The word or the character there is underlined. */
  #diagnosticsOf(problem: Problem): Diagnostic[] {
    const found = this.#revisions.find(problem, problem.column);
    if (found?.file !== this.#shown) return [];
    const from = found.position;
    const after = this.#view.state.sliceDoc(from, from + 100);
    return [
      {
        from,
        to: from + (/^(?:[\p{L}\p{N}_]+|.)/u.exec(after)?.[0].length ?? 0),
        severity: problem.isWarning ? 'warning' : 'error',
        message: problem.fix ? `${problem.message}\n${problem.fix}` : problem.message,
      },
    ];
  }

  showProblems(problems: Problem[]): void {
    this.#problems = problems;
    const diagnostics = problems.flatMap((problem) => this.#diagnosticsOf(problem));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    this.#showTabs();
  }

  /** Marks each line at which tasks wait, with their number or the time that is left. */
  showWaits(tasks: Task[]): void {
    this.#tasks = tasks;
    if (this.#view.composing) return; // a change to the line would end the word being composed
    const counts = new Map<number, number>();
    const labels = new Map<number, string>();
    for (const task of tasks) {
      const found = this.#revisions.find(task);
      if (found?.file !== this.#shown) continue;
      const { from } = this.#view.state.doc.lineAt(found.position);
      const count = (counts.get(from) ?? 0) + 1;
      counts.set(from, count);
      labels.set(from, count > 1 ? `${count} tasks` : timeLeft(task));
    }
    this.#view.dispatch({ effects: setWaits.of(labels) });
  }

  /** The statement as the game has it, which may be older than the editor's. */
  statementAt(place: Place): string {
    return this.#revisions.lineAt(place)?.text.trim().slice(0, 200) ?? '';
  }

  goTo(place: Place, column?: number): void {
    const found = this.#revisions.find(place, column);
    if (!found) return;
    this.#switchTo(found.file);
    this.#view.dispatch({
      selection: { anchor: found.position },
      effects: EditorView.scrollIntoView(found.position, { y: 'center' }),
    });
    this.#view.focus();
  }
}
