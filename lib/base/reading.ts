/** What comes of reading a user's input. */
import type { Path } from './path';

/** The value, or what to type instead. */
export type Reading<Value = unknown> = { value: Value } | { problem: string; line?: number };

export interface FieldProblem {
  path: Path;
  message: string;
  /** Set on the problems that logic has to tell from the others. */
  code?: 'required';
}

/** Takes a decimal comma and spaces between thousands. A comma that could be either gets a question. */
export function readNumber(typed: string): Reading<number> {
  const text = typed.trim().replace(/(?<=\d)\s(?=\d{3}(?!\d))/g, '');
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return {
      problem: `Do you mean ${text.replace(',', '')} or ${text.replace(',', '.')}? Write it without the comma.`,
    };
  }
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return { problem: 'Enter a number.' };
  const value = Number(text.replace(',', '.'));
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? { problem: 'This number is too large.' } : { value };
}
