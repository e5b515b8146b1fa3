// The same screens can be worked with a mouse or with the keyboard alone.
import { expect, type Locator } from '@playwright/test';

export interface InputDevice {
  press(target: Locator): Promise<void>;
  type(field: Locator, text: string): Promise<void>;
}

export const MOUSE: InputDevice = {
  press: (target) => target.click(),
  async type(field, text) {
    await field.fill(text);
    // Closes its list of suggestions.
    await field.blur();
  },
};

/** More than this to reach one control is a fault of the page. */
const MOST_KEYS = 60;

/** Runs in the page. Within tabs and menus the arrows move; elsewhere Tab does, in the shorter direction. */
function nextKey(target: Element) {
  const focused = document.activeElement ?? document.body;
  if (focused === target) return undefined;
  const list = target.closest('[role=tablist], [role=menu]');
  if (list?.contains(focused)) return list.role === 'menu' ? 'ArrowDown' : 'ArrowRight';
  const isBehind = focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
  return isBehind ? 'Shift+Tab' : 'Tab';
}

async function reach(target: Locator) {
  await expect(target).toBeEnabled();
  for (let keys = 0; keys < MOST_KEYS; keys++) {
    const key = await target.evaluate(nextKey);
    if (!key) return;
    await target.page().keyboard.press(key);
  }
  throw new Error(`${target} is not reached with ${MOST_KEYS} keys.`);
}

export const KEYBOARD: InputDevice = {
  async press(target) {
    await reach(target);
    await target
      .page()
      .keyboard.press((await target.getAttribute('type')) === 'checkbox' ? 'Space' : 'Enter');
  },
  async type(field, text) {
    await reach(field);
    await field.page().keyboard.press('Control+a');
    await field.page().keyboard.type(text);
  },
};
