// Keeps the visitor's work in the browser, under the fragment of the example or link it began as.
import { checkProject } from './links';
import type { Project } from './types';

const WORK = 'ticklet work ';
const LAST = 'ticklet last';

/** A browser may forbid storage, or have none left. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function keptWork(fragment: string): Project | undefined {
  return attempt(() => checkProject(JSON.parse(localStorage.getItem(WORK + fragment) ?? '')));
}

/** False if the browser refused. */
export function keepWork(fragment: string, project: Project): boolean {
  return !!attempt(() => (localStorage.setItem(WORK + fragment, JSON.stringify(project)), true));
}

export function dropWork(fragment: string): void {
  attempt(() => localStorage.removeItem(WORK + fragment));
}

export function lastOpened(): string | undefined {
  return attempt(() => localStorage.getItem(LAST)) ?? undefined;
}

export function noteOpened(fragment: string): void {
  attempt(() => localStorage.setItem(LAST, fragment));
}
