// The demos were once at index.html, and links to them there still work.

/** `demo`, and the options of Skyraid, which was the default. */
const NAMES =
  'demo help headless frames idle seed rate stage no-finale rewind sync-test tasks stack-report';

/** True if the address is a demo's, and the browser is on its way there. */
export function forwardOldAddress(): boolean {
  const query = new URLSearchParams(location.search);
  const isOld = NAMES.split(' ').some((name) => query.has(name));
  if (isOld) location.replace(`demos.html${location.search}`);
  return isOld;
}
