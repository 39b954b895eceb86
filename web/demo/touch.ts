// The controls of a touch screen: a stick, and buttons that stand in for keys.
import { type Controls, directions } from '../common/controls';

const RESTING_RADIUS = 0.2; // of the stick's own
const DIAGONAL = Math.sin(Math.PI / 8); // so that each of the eight ways has an equal share

export function followStick(stick: HTMLElement, controls: Controls): void {
  const follow = (event: PointerEvent) => {
    if (!stick.hasPointerCapture(event.pointerId)) return;
    const box = stick.getBoundingClientRect();
    const x = (2 * (event.clientX - box.left)) / box.width - 1;
    const y = (2 * (event.clientY - box.top)) / box.height - 1;
    const length = Math.hypot(x, y);
    controls.press('stick', length < RESTING_RADIUS ? 0 : directions(x, y, DIAGONAL * length));
  };
  stick.addEventListener('pointerdown', (event) => {
    stick.setPointerCapture(event.pointerId);
    follow(event);
  });
  stick.addEventListener('pointermove', follow);
  stick.addEventListener('lostpointercapture', () => controls.release('stick'));
  stick.addEventListener('contextmenu', (event) => event.preventDefault());
}

/** The key is down while a finger is on the button. A thumb can slide from one to the next. */
export function holdKey(button: HTMLElement, code: string, controls: Controls): void {
  const hold = (isHeld: boolean) => {
    if (isHeld === button.classList.contains('held')) return;
    button.classList.toggle('held', isHeld);
    if (isHeld) controls.pressKey(code);
    else controls.release(code);
  };
  button.addEventListener('pointerdown', (event) => {
    button.releasePointerCapture(event.pointerId);
    hold(true);
  });
  button.addEventListener('pointerenter', (event) => hold(event.buttons !== 0));
  for (const type of ['pointerup', 'pointerleave', 'pointercancel']) {
    button.addEventListener(type, () => hold(false));
  }
  button.addEventListener('contextmenu', (event) => event.preventDefault());
}
