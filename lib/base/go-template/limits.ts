/** The two ways in which a template gives no text, and what keeps every template's work finite. */

/** Go would stop with an error too. */
export class TemplateFailure extends Error {}

/** Go may well give a result, but this evaluator cannot tell which. The message names what the template uses. */
export class UnsupportedTemplate extends Error {}

const MAX_TEXT_LENGTH = 1_000_000;
const MAX_DEPTH = 100;

/** Copying this many characters takes about as long as one step. */
export const CHARACTERS_PER_STEP = 32;

/** Counted in steps, not in time, so that the same input always has the same outcome. */
export class Budget {
  constructor(private steps: number) {}

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new UnsupportedTemplate('too many steps');
  }
}

/** Called before a text is made, so that it never takes the memory. */
export function checkLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw new UnsupportedTemplate('a text of more than 1 MB');
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new UnsupportedTemplate(`more than ${MAX_DEPTH} levels of nesting`);
}
