// Finding and making elements. Text goes in only as text, never as markup.

export function element<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves an element alone if it is right, so that a click or a selection in it survives. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Gives a list one child for each item, and keeps the children that it has. */
export function showEach<Item, Row extends Element>(
  list: Element,
  items: readonly Item[],
  create: () => Row,
  update: (row: Row, item: Item) => void,
): void {
  while (list.children.length > items.length) list.lastElementChild?.remove();
  while (list.children.length < items.length) list.append(create());
  items.forEach((item, i) => update(list.children[i] as Row, item));
}

/** Draws pixels that are each 0xRRGGBB. */
export function putPixels(canvas: HTMLCanvasElement | OffscreenCanvas, pixels: Uint32Array): void {
  const image = new ImageData(canvas.width, canvas.height);
  const view = new DataView(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) view.setUint32(4 * i, (pixels[i] << 8) | 0xff);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}
