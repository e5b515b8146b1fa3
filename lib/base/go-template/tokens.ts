/** Splits a template into its text and the tokens of its actions. */
import { UnsupportedTemplate } from './limits';

const PATTERNS = {
  close: /[ \t\r\n]-\}\}|\}\}/y,
  space: /[ \t\r\n]/y,
  comment: /\/\*[^]*?\*\//y,
  string: /"(?:[^"\\\n]|\\.)*"|`[^`]*`/y,
  number: /[+-]?\.?\d(?:[eE][+-]|[\w.])*/y,
  variable: /\$\w*(?:\.\w+)*/y,
  field: /(?:\.\w+)+|\./y,
  word: /\w+/y,
  symbol: /:=|[=|(),]/y,
};

export interface Token {
  type: keyof typeof PATTERNS;
  text: string;
  /** In `(.a).b` the field belongs to the parentheses, and in `(.a) .b` it does not. */
  followsSpace: boolean;
}

/** Text that is copied, or the tokens between `{{` and `}}`. */
export type Piece = string | Token[];

const TYPES = Object.keys(PATTERNS) as Token['type'][];

export function syntaxProblem(near: string | undefined): UnsupportedTemplate {
  return new UnsupportedTemplate(near ? `the syntax at ${near}` : 'an action that is not complete');
}

function tokenAt(source: string, offset: number): Token {
  for (const type of TYPES) {
    PATTERNS[type].lastIndex = offset;
    const text = PATTERNS[type].exec(source)?.[0];
    if (text) return { type, text, followsSpace: /\s/.test(source.charAt(offset - 1)) };
  }
  throw syntaxProblem(source.charAt(offset));
}

export function piecesOf(source: string): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  let trimsStart = false;
  for (;;) {
    const open = source.indexOf('{{', offset);
    const raw = source.slice(offset, open < 0 ? undefined : open);
    const text = trimsStart ? raw.trimStart() : raw;
    if (open < 0) return [...pieces, text];

    const trimsEnd = /^-\s/.test(source.slice(open + 2, open + 4));
    const tokens: Token[] = [];
    let token: Token;
    offset = open + (trimsEnd ? 3 : 2);
    do {
      token = tokenAt(source, offset);
      offset += token.text.length;
      if (!['space', 'comment', 'close'].includes(token.type)) tokens.push(token);
    } while (token.type !== 'close');
    trimsStart = token.text !== '}}';
    pieces.push(trimsEnd ? text.trimEnd() : text);
    if (tokens.length > 0) pieces.push(tokens);
  }
}
