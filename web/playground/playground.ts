// Joins the editor to the game, and opens, keeps and shares projects.
import type { Extension } from '@codemirror/state';
import { element, make } from '../common/dom';
import { Editor } from './editor';
import { EXAMPLES, FIRST_SHOWN } from './examples';
import { fragmentOf, projectOf, SHARED } from './links';
import { showPanel, showTasks } from './panels';
import { Player } from './player';
import { type Notice, sentence, showStatus } from './status';
import { dropWork, keepWork, keptWork, lastOpened, noteOpened } from './storage';
import type { Message, Place, Project, Update } from './types';

/** Long enough for a word to be typed, so that half a name is not taken for a new one. */
const TYPING_PAUSE_MS = 400;

const RUNNING: Notice = {
  tone: 'good',
  text: 'Running.',
  hint: 'Edits take effect as you type.',
};

const ENDED: Notice = { tone: 'good', text: 'Ended.', hint: 'An edit runs it again.' };

function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Playground {
  #editor: Editor;
  #player: Player;
  #fragment = '';
  #isAdventure = false;
  #openings = 0;
  #typingTimer = 0;
  #isNewScript = false;
  /** What became of the last edit. Other news covers it only for a while. */
  #outcome = RUNNING;

  constructor(language: Extension) {
    this.#editor = new Editor(language, {
      onChange: (isNewScript) => this.#noteChange(isNewScript),
      onRestart: () => this.#apply(true),
      complete: (file, position) =>
        this.#player.complete(this.#editor.source.files, file, position),
    });
    this.#player = new Player({
      onTasks: (view) => {
        showTasks(view, this.#editor);
        this.#editor.showWaits(view.tasks);
      },
      onError: (error) => this.#reportError(error),
      onResume: () => this.#showUnlessBroken(RUNNING),
      onEnd: () => this.#showUnlessBroken(ENDED),
      onLost: (cause) =>
        showStatus({
          tone: 'error',
          text: `The game was stopped, since ${causeOf(cause)}.`,
          hint: 'An edit starts it again.',
        }),
      onRestart: () => this.#apply(true),
    });

    element('examples', HTMLElement).append(
      ...[...EXAMPLES].map(([fragment, { title }]) =>
        Object.assign(make('a', '', title), { href: `#${fragment}` }),
      ),
    );
    element('restart', HTMLElement).onclick = () => this.#apply(true);
    element('revert', HTMLElement).onclick = () => this.#revert();
    element('share', HTMLElement).onclick = () => this.#share();
    for (const name of ['tasks', 'output']) {
      element(`${name}-tab`, HTMLElement).onclick = () => showPanel(name);
    }
    onhashchange = () => this.open();
  }

  get #project(): Project {
    return { files: this.#editor.source.files, isAdventure: this.#isAdventure };
  }

  /** Opens what the address names, as the visitor last left it. */
  async open(): Promise<void> {
    const opening = ++this.#openings;
    const asked = location.hash.slice(1) || lastOpened() || FIRST_SHOWN;
    let fragment = asked.startsWith(SHARED) || EXAMPLES.has(asked) ? asked : FIRST_SHOWN;
    let original: Project;
    let fault = '';
    try {
      original = EXAMPLES.get(fragment) ?? (await projectOf(fragment));
    } catch (error) {
      [fragment, fault] = [FIRST_SHOWN, causeOf(error)];
      original = EXAMPLES.get(FIRST_SHOWN) as Project;
    }
    if (opening !== this.#openings) return;
    if (!location.hash) history.replaceState(null, '', `#${fragment}`); // so that Back finds it
    await this.#openProject(fragment, original);
    if (fault) showStatus({ tone: 'error', text: `The link cannot be opened, since ${fault}.` });
  }

  async #openProject(fragment: string, original: Project): Promise<void> {
    const work = keptWork(fragment);
    const { files, isAdventure } = work ?? original;
    [this.#fragment, this.#isAdventure] = [fragment, isAdventure];
    noteOpened(fragment);
    this.#markExample(fragment);
    element('revert', HTMLButtonElement).disabled = !work;
    element('link', HTMLElement).hidden = true;
    showPanel('script');
    this.#player.close(isAdventure);
    this.#editor.open(files);
    await this.#apply(true);
  }

  #markExample(fragment: string): void {
    if (fragment.startsWith(SHARED)) {
      Object.assign(element('shared', HTMLAnchorElement), { href: `#${fragment}`, hidden: false });
    }
    const list = element('examples', HTMLElement);
    for (const link of list.querySelectorAll('a')) {
      link.ariaCurrent = link.hash === `#${fragment}` ? 'true' : null;
      if (link.ariaCurrent)
        list.scrollLeft = link.offsetLeft - (list.clientWidth - link.clientWidth) / 2;
    }
  }

  #linkTo(place: Place, column?: number): Notice['link'] {
    const follow = () => this.#editor.goTo(place, column);
    return place.line ? { label: `${place.file}:${place.line}`, follow } : undefined;
  }

  #showUnlessBroken(notice: Notice): void {
    showStatus(this.#outcome.tone === 'error' ? this.#outcome : notice);
  }

  #reportError(error: Message): void {
    showStatus({
      tone: 'error',
      link: this.#linkTo(error),
      text: sentence(error.text),
      hint: 'Mend it and the game goes on, or press Play to let that task end.',
    });
  }

  #outcomeOf({ ok, hasBegun, problems, error }: Update): Notice {
    if (ok && hasBegun) return RUNNING;
    if (ok) {
      const hint = this.#player.isPaused
        ? 'Press Play to go on from here.'
        : 'To run earlier lines again, restart.';
      return { tone: 'good', text: 'The edit is in the game.', hint };
    }
    const problem = problems.find(({ isWarning }) => !isWarning);
    const hints = [
      sentence(problem?.fix ?? ''),
      this.#player.hasGame ? 'The old code runs on.' : '',
    ];
    return {
      tone: 'error',
      link: problem ? this.#linkTo(problem, problem.column) : error && this.#linkTo(error),
      text: sentence(problem?.message ?? error?.text ?? 'the script was refused'),
      hint: hints.join(' '),
    };
  }

  #noteChange(isNewScript: boolean): void {
    this.#isNewScript ||= isNewScript;
    element('unkept', HTMLElement).hidden = keepWork(this.#fragment, this.#project);
    element('revert', HTMLButtonElement).disabled = false;
    element('link', HTMLElement).hidden = true;
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.#apply(this.#isNewScript), TYPING_PAUSE_MS);
  }

  /** Gives the editor's text to the game. */
  async #apply(restarts: boolean): Promise<void> {
    clearTimeout(this.#typingTimer);
    const { source } = this.#editor;
    const update = await this.#player.edit(source, restarts);
    if (!update || source.revision !== this.#editor.revision) return;
    if (update.ok) this.#isNewScript = false;
    this.#editor.showProblems(update.problems);
    this.#outcome = this.#outcomeOf(update);
    showStatus(this.#outcome);
  }

  async #revert(): Promise<void> {
    if (confirm('Drop your changes to this script?')) {
      dropWork(this.#fragment);
      await this.open();
    }
  }

  async #share(): Promise<void> {
    const link = element('link', HTMLInputElement);
    try {
      const fragment = await fragmentOf(this.#project);
      link.value = Object.assign(new URL(location.href), { search: '', hash: fragment }).href;
    } catch (error) {
      return showStatus({ tone: 'error', text: `There is no link, since ${causeOf(error)}.` });
    }
    link.hidden = false;
    link.select();
    const hint = 'It holds the whole script.';
    showStatus({ tone: 'good', text: 'Copy this link.', hint });
    navigator.clipboard?.writeText(link.value).then(
      () => showStatus({ tone: 'good', text: 'The link has been copied.', hint }),
      () => {}, // it can be copied by hand
    );
  }
}
