// Keeps a demo's saves in the browser, as base64 in localStorage.

const keyOf = (name: string) => `ticklet save ${name}`;

/** False if the browser refuses, as it does when its storage is full or switched off. */
export function store(name: string, bytes: Uint8Array): boolean {
  try {
    localStorage.setItem(
      keyOf(name),
      btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join('')),
    );
    return true;
  } catch {
    return false;
  }
}

/** Empty if there is no such save to be had. */
export function recall(name: string): Uint8Array {
  try {
    return Uint8Array.from(atob(localStorage.getItem(keyOf(name)) ?? ''), (c) => c.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}
