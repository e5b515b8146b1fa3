/** Go's text/template with Sprig's functions. It walks a tree, and never runs a template's text as code. */
import { FUNCTIONS } from './functions';
import {
  CHARACTERS_PER_STEP,
  checkDepth,
  checkLength,
  TemplateFailure,
  UnsupportedTemplate,
  type Budget,
} from './limits';
import { parseTemplate, type Branch, type Node, type Operand, type Pipeline, type Template } from './parse';
import {
  format,
  fromJson,
  isNil,
  isTrue,
  kindOf,
  sortedEntries,
  spendOn,
  Struct,
  type Value,
} from './values';

/** The variables of one block, with the dot among them. */
interface Block {
  variables: Map<string, Value>;
  parent?: Block;
  depth: number;
}

type Jump = 'break' | 'continue' | undefined;

function inside(parent: Block): Block {
  checkDepth(parent.depth);
  return { variables: new Map(), parent, depth: parent.depth + 1 };
}

function outermost(data: Value, depth: number): Block {
  checkDepth(depth);
  return { variables: new Map<string, Value>().set('.', data).set('$', data), depth };
}

function holderOf(name: string, block: Block | undefined): Block['variables'] {
  if (!block) throw new TemplateFailure(`the variable ${name} is not declared`);
  return block.variables.has(name) ? block.variables : holderOf(name, block.parent);
}

function assign({ variables, declares }: Pipeline, values: Value[], block: Block): void {
  variables.forEach((name, index) =>
    (declares ? block.variables : holderOf(name, block)).set(name, values[index]),
  );
}

function fieldOf(value: Value, name: string): Value {
  if (value instanceof Struct && !value.has(name)) throw new UnsupportedTemplate(`the method ${name}`);
  if (value instanceof Map) return value.get(name);
  if (value === undefined) return undefined;
  throw new TemplateFailure(`.${name} is read from a value that is not an object`);
}

class Renderer {
  output = '';

  constructor(
    private readonly definitions: Template['definitions'],
    private readonly budget: Budget,
  ) {}

  run(nodes: Node[], block: Block): Jump {
    this.budget.spend(1 + nodes.length);
    for (const node of nodes) {
      const jump = this.runNode(node, block);
      if (jump) return jump;
    }
    return undefined;
  }

  private runNode(node: Node, block: Block): Jump {
    switch (node.type) {
      case 'text':
        return this.write(node.text);
      case 'action': {
        const value = this.evaluate(node.pipeline, block);
        return node.pipeline.variables.length > 0 ? undefined : this.write(value);
      }
      case 'template': {
        const body = this.definitions.get(node.name);
        if (!body) throw new TemplateFailure(`the template ${node.name} is not defined`);
        return this.run(
          body,
          outermost(node.pipeline && this.evaluate(node.pipeline, block), block.depth + 1),
        );
      }
      case 'if':
      case 'with': {
        const inner = inside(block);
        const value = this.evaluate(node.pipeline, inner);
        if (node.type === 'with' && isTrue(value)) inner.variables.set('.', value);
        return this.run(isTrue(value) ? node.body : node.otherwise, inner);
      }
      case 'range':
        return this.runRange(node, inside(block));
      default:
        return node.type;
    }
  }

  private write(value: Value): undefined {
    spendOn(this.budget, value);
    this.output += isNil(value) ? '<no value>' : format(value);
    checkLength(this.output.length);
  }

  private entriesOf(value: Value): [Value, Value][] {
    spendOn(this.budget, value);
    if (isNil(value)) return [];
    if (value instanceof Map) return sortedEntries(value);
    if (Array.isArray(value)) return value.map((item, index) => [BigInt(index), item]);
    if (typeof value === 'bigint') return this.entriesOf(this.call('until', [value < 0n ? 0n : value]));
    throw new TemplateFailure(`range cannot go through a value of type ${kindOf(value)}`);
  }

  private runRange({ pipeline, body, otherwise }: Branch, block: Block): Jump {
    const entries = this.entriesOf(this.evaluate(pipeline, block));
    for (const [key, item] of entries) {
      assign(pipeline, pipeline.variables.length > 1 ? [key, item] : [item], block);
      const inner = inside(block);
      inner.variables.set('.', item);
      if (this.run(body, inner) === 'break') break;
    }
    return entries.length === 0 ? this.run(otherwise, block) : undefined;
  }

  private evaluate(pipeline: Pipeline, block: Block): Value {
    let piped: Value[] = [];
    // Between commands, Go makes no difference between null and a missing value.
    for (const command of pipeline.commands) piped = [this.runCommand(command, piped, block) ?? undefined];
    assign(pipeline, piped, block);
    return piped[0];
  }

  private runCommand([first, ...operands]: Operand[], piped: Value[], block: Block): Value {
    if (first?.type !== 'function') {
      if (!first || operands.length + piped.length > 0)
        throw new UnsupportedTemplate('arguments for something that is not a function');
      return this.valueOf(first, block);
    }
    const values: Value[] = [];
    for (const operand of operands) {
      const value = this.valueOf(operand, block);
      // These two stop at the first argument that decides.
      if (first.name === (isTrue(value) ? 'or' : 'and')) return value;
      values.push(value);
    }
    return this.call(first.name, [...values, ...piped]);
  }

  private valueOf(operand: Operand, block: Block): Value {
    this.budget.spend('fields' in operand ? 1 + operand.fields.length : 1);
    switch (operand.type) {
      case 'literal':
        return operand.value;
      case 'function':
        return this.call(operand.name, []);
      case 'variable':
        return operand.fields.reduce(fieldOf, holderOf(operand.name, block).get(operand.name));
      case 'parentheses':
        return operand.fields.reduce(fieldOf, this.evaluate(operand.pipeline, block));
    }
  }

  private call(name: string, values: Value[]): Value {
    const body = FUNCTIONS.get(name);
    if (!body) throw new UnsupportedTemplate(`the function ${name}`);
    spendOn(this.budget, values);
    try {
      const result = body(values, this.budget);
      spendOn(this.budget, result);
      return result;
    } catch (error) {
      throw error instanceof TemplateFailure ? new TemplateFailure(`${name} ${error.message}`) : error;
    }
  }
}

/** `data` is JSON. Throws a `TemplateFailure` or an `UnsupportedTemplate`. */
export function renderGoTemplate(source: string, data: unknown, budget: Budget): string {
  checkLength(source.length);
  budget.spend(source.length / CHARACTERS_PER_STEP);
  try {
    const { body, definitions } = parseTemplate(source);
    const root = fromJson(data);
    spendOn(budget, root);
    const renderer = new Renderer(definitions, budget);
    renderer.run(body, outermost(root, 0));
    return renderer.output;
  } catch (error) {
    // Nesting of several sorts can together overflow the stack, though each stays within its limit.
    throw error instanceof RangeError ? new UnsupportedTemplate('too much nesting') : error;
  }
}
