/** The syntax of Go's text/template, as a tree. */
import { checkDepth } from './limits';
import { piecesOf, syntaxProblem, type Token } from './tokens';
import { ESCAPES, type Value } from './values';

export type Operand =
  | { type: 'literal'; value: Value }
  | { type: 'function'; name: string }
  /** The dot is a variable named `.`. */
  | { type: 'variable'; name: string; fields: string[] }
  | { type: 'parentheses'; pipeline: Pipeline; fields: string[] };

export interface Pipeline {
  variables: string[];
  /** Whether `variables` are new, or exist and are assigned to. */
  declares: boolean;
  commands: Operand[][];
}

export interface Branch {
  type: 'if' | 'with' | 'range';
  pipeline: Pipeline;
  body: Node[];
  otherwise: Node[];
}

export type Node =
  | Branch
  | { type: 'text'; text: string }
  | { type: 'action'; pipeline: Pipeline }
  | { type: 'template'; name: string; pipeline?: Pipeline }
  | { type: 'break' | 'continue' };

export interface Template {
  body: Node[];
  /** What it has defined, by name. */
  definitions: Map<string, Node[]>;
}

const CONSTANTS = new Map<string, Value>(Object.entries({ true: true, false: false, nil: null }));

function unquote(text: string): string {
  const content = text.slice(1, -1);
  if (text.startsWith('`')) return content.replaceAll('\r', '');
  return content.replace(/\\(x[0-7][\da-f]|u[\da-f]{4}|.)/gi, (whole, escape: string) => {
    const character =
      escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : ESCAPES.get(escape);
    if (character === undefined) throw syntaxProblem(whole);
    return character;
  });
}

function parseNumber(text: string): Value {
  if (/^[+-]?(0|[1-9]\d{0,17})$/.test(text)) return BigInt(text);
  if (/^0[0-7]{1,20}$/.test(text)) return BigInt(`0o${text}`);
  if (/^[+-]?\d*\.\d*(e[+-]?\d+)?$|^[+-]?\d+e[+-]?\d+$/i.test(text)) return Number(text);
  throw syntaxProblem(text);
}

const fieldsOf = (text: string): string[] => text.split('.').slice(1).filter(Boolean);

/** `tokens` is a stack, with the next token last. So it is in the functions below. */
function parseOperand(tokens: Token[], depth: number): Operand {
  const { type, text = '' } = tokens.pop() ?? {};
  if (type === 'string') return { type: 'literal', value: unquote(text) };
  if (type === 'number') return { type: 'literal', value: parseNumber(text) };
  if (type === 'field' || type === 'variable')
    return { type: 'variable', name: text.split('.')[0] || '.', fields: fieldsOf(text) };
  if (type === 'word')
    return CONSTANTS.has(text)
      ? { type: 'literal', value: CONSTANTS.get(text) }
      : { type: 'function', name: text };
  if (text !== '(') throw syntaxProblem(text);

  const pipeline = parsePipeline(tokens, depth + 1);
  if (tokens.pop()?.text !== ')') throw syntaxProblem('(');
  const next = tokens.at(-1);
  const chain = next?.type === 'field' && !next.followsSpace ? tokens.pop() : undefined;
  return { type: 'parentheses', pipeline, fields: fieldsOf(chain?.text ?? '') };
}

function parseDeclaration(tokens: Token[]): Omit<Pipeline, 'commands'> {
  const length = tokens.at(-2)?.text === ',' ? 4 : 2;
  const operator = tokens.at(-length)?.text;
  if (operator !== ':=' && operator !== '=') return { variables: [], declares: false };
  const variables = tokens.splice(-length).filter(({ type }) => type === 'variable');
  return { variables: variables.reverse().map(({ text }) => text), declares: operator === ':=' };
}

function parsePipeline(tokens: Token[], depth: number): Pipeline {
  checkDepth(depth);
  const declaration = parseDeclaration(tokens);
  const commands: Operand[][] = [];
  do {
    const operands = [parseOperand(tokens, depth)];
    while (!['|', ')', undefined].includes(tokens.at(-1)?.text)) operands.push(parseOperand(tokens, depth));
    commands.push(operands);
  } while (tokens.at(-1)?.text === '|' && tokens.pop());
  return { ...declaration, commands };
}

function wholePipeline(tokens: Token[]): Pipeline {
  const stack = tokens.toReversed();
  const pipeline = parsePipeline(stack, 0);
  if (stack.length > 0) throw syntaxProblem(')');
  return pipeline;
}

export function parseTemplate(source: string): Template {
  const pieces = piecesOf(source).reverse();
  const definitions: Template['definitions'] = new Map();

  /** `ending` is the `else` or `end` action at which the list stops. */
  function parseList(depth: number): { nodes: Node[]; ending?: Token[] } {
    checkDepth(depth);
    const nodes: Node[] = [];
    for (let piece = pieces.pop(); piece !== undefined; piece = pieces.pop()) {
      if (typeof piece === 'string') nodes.push({ type: 'text', text: piece });
      else if (['else', 'end'].includes(piece[0]?.text ?? '')) return { nodes, ending: piece };
      else nodes.push(...parseAction(piece, depth));
    }
    return { nodes };
  }

  function parseToEnd(depth: number): Node[] {
    const { nodes, ending } = parseList(depth + 1);
    if (ending?.[0]?.text !== 'end') throw syntaxProblem(ending?.[0]?.text);
    return nodes;
  }

  function parseBranch(type: Branch['type'], tokens: Token[], depth: number): Branch {
    const { nodes: body, ending: [keyword, ...chained] = [] } = parseList(depth + 1);
    if (!keyword) throw syntaxProblem(type);
    const branch = { type, pipeline: wholePipeline(tokens), body };
    if (keyword.text === 'end') return { ...branch, otherwise: [] };
    if (chained[0] && chained[0].text !== type) throw syntaxProblem(chained[0].text);
    return { ...branch, otherwise: chained[0] ? parseAction(chained, depth + 1) : parseToEnd(depth) };
  }

  function parseAction(tokens: Token[], depth: number): Node[] {
    const [keyword, rest] = [tokens[0]?.text, tokens.slice(1)];
    if (keyword === 'if' || keyword === 'with' || keyword === 'range')
      return [parseBranch(keyword, rest, depth)];
    if (keyword === 'break' || keyword === 'continue') return [{ type: keyword }];
    if (keyword !== 'define' && keyword !== 'template')
      return [{ type: 'action', pipeline: wholePipeline(tokens) }];

    const [name, ...argument] = rest;
    if (name?.type !== 'string') throw syntaxProblem(keyword);
    if (keyword === 'template')
      return [{ type: keyword, name: unquote(name.text), pipeline: argument[0] && wholePipeline(argument) }];
    definitions.set(unquote(name.text), parseToEnd(depth));
    return [];
  }

  const { nodes: body, ending } = parseList(0);
  if (ending) throw syntaxProblem(ending[0]?.text);
  return { body, definitions };
}
