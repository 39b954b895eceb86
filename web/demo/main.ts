// Loads the demo that the address names, and shows how it ends.
import { element } from '../common/dom';
import { Page } from './page';

/** Each demo, with the function keys that it takes from the browser. */
const DEMOS = new Map([
  ['skyraid', []],
  ['adventure', ['F5', 'F9']],
]);

/** What Emscripten made of the demo. */
declare const runDemo: (module: object) => Promise<unknown>;

function printLine(line: string): void {
  element('output', HTMLElement).append(`${line}\n`);
}

function showEnd(status: number): void {
  document.body.dataset.status = String(status);
  element('loading', HTMLElement).hidden = true;
  element('ending', HTMLElement).hidden = false;
  element('again', HTMLButtonElement).focus();
}

function showFailure(cause: unknown): void {
  printLine(String(cause));
  showEnd(1);
}

/** The class does the layout, so a phone that has no full screen still gets the whole window. */
function offerFullScreen(): void {
  const button = element('fill', HTMLButtonElement);
  const setFull = (isFull: boolean) => {
    document.body.classList.toggle('full', isFull);
    button.setAttribute('aria-pressed', String(isFull));
  };
  button.onclick = () => {
    const isFull = !document.body.classList.contains('full');
    setFull(isFull);
    if (isFull) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) void document.exitFullscreen();
    element('screen', HTMLElement).focus({ preventScroll: true });
  };
  document.onfullscreenchange = () => setFull(document.fullscreenElement !== null);
}

/** `?demo=skyraid&stage=2&headless` runs `skyraid --stage=2 --headless`. A demo ignores other names. */
function loadDemo(): void {
  const query = new URLSearchParams(location.search);
  const demo = query.get('demo') || 'skyraid';
  const functionKeys = DEMOS.get(demo);
  if (!functionKeys) {
    showFailure(`There is no demo '${demo}'. They are: ${[...DEMOS.keys()].join(', ')}`);
    return;
  }
  document.body.dataset.demo = demo;
  const link = element(demo, HTMLAnchorElement);
  link.setAttribute('aria-current', 'page');
  document.title = `${link.textContent} · Ticklet`;

  const script = document.createElement('script');
  script.src = `${demo}.js`;
  script.onerror = () => showFailure(`${demo}.js is missing from the page's folder`);
  script.onload = () =>
    runDemo({
      page: new Page(functionKeys),
      arguments: [...query].map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`)),
      stdin: () => null,
      print: printLine,
      printErr: printLine,
      onExit: showEnd,
      onAbort: () => showEnd(1),
    }).catch(showFailure);
  document.head.append(script);
}

element('again', HTMLButtonElement).onclick = () => location.reload();
offerFullScreen();
loadDemo();
