import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Fields, type Path, valueAt } from '@/lib/base/path';
import { schemaAt } from '@/lib/kube/schema';
import { keyParameters } from '@/lib/providers/parameters';
import { templateSchemas, valuesOf } from '@/testing/provider-values';
import { type Codec, specCodec } from './codec';
import { childrenOf, type Control, controlOf, isWithin, parameterControl } from './control';
import { type FormNode, nodeAt, readField, rootNode } from './node';

type Input = { node: FormNode; control: Extract<Control, { codec: Codec }> };

const SETTINGS = { seed: 3, numRuns: 30 };

function inputsBelow(node: FormNode, control = controlOf(node)): Input[] {
  return 'codec' in control ? [{ node, control }] : childrenOf(node).flatMap((child) => inputsBelow(child));
}

function typeInto({ node, control }: Input, text: string): Fields {
  const reading = readField(node, control.codec, text);
  if ('problem' in reading) throw new Error(`${node.path.join('.')}: ${reading.problem}`);
  // As in the form, which writes only what differs.
  return (isDeepStrictEqual(reading.value, node.value) ? undefined : node.write(reading.value)) as Fields;
}

const shownIn = ({ node, control }: Input) => control.codec.format(node.value);

function otherText(input: Input): string {
  const { control } = input;
  const texts = control.type === 'choice' ? [...control.choices.map(control.codec.format), ''] : ['24', '48'];
  return texts.find((text) => text !== shownIn(input)) ?? '';
}

/** The paths at which two values differ, down to single fields. */
function differences(a: unknown, b: unknown, path: Path = []): Path[] {
  if (isDeepStrictEqual(a, b)) return [];
  const keys = new Set([a, b].flatMap((side) => (side instanceof Object ? Object.keys(side) : [])));
  const below = [...keys]
    .map((key) => (Array.isArray(a ?? b) ? Number(key) : key))
    .flatMap((key) => differences(valueAt(a, [key]), valueAt(b, [key]), [...path, key]));
  return below.length > 0 ? below : [path];
}

describe.each(templateSchemas())('the form of $title', ({ kind, schema }) => {
  const specs = valuesOf(schema) as fc.Arbitrary<Fields>;

  function inputsOf(draft: Fields, original: Fields): Input[] {
    const root = rootNode(schema, draft, original);
    const key = keyParameters(kind, schema, draft, original).flatMap((parameter) => {
      const node = nodeAt(root, parameter.path);
      return inputsBelow(node, parameterControl(parameter, node));
    });
    return [...key, ...inputsBelow(root)];
  }

  it('reads back what it shows, in every field', () => {
    const property = fc.property(specs, (spec) => {
      const changed = inputsOf(spec, spec).filter((input) => typeInto(input, shownIn(input)) !== undefined);
      expect(changed.map(({ node }) => node.path)).toEqual([]);
    });
    fc.assert(property, SETTINGS);
  });

  it('reads back its YAML without help from the original', () => {
    const property = fc.property(specs, (spec) => {
      expect(specCodec.parse(specCodec.format(spec))).toStrictEqual({ value: spec });
    });
    fc.assert(property, SETTINGS);
  });

  it('changes the edited field alone, and is the original again once the old text is back', () => {
    const property = fc.property(specs, fc.array(fc.nat(), { minLength: 3, maxLength: 3 }), (spec, picks) => {
      const inputs = inputsOf(spec, spec);
      // The first pick is among the key parameters, which would else be rare.
      for (const index of picks.map(
        (pick, turn) => pick % (turn ? inputs.length : Math.min(inputs.length, 6)),
      )) {
        const input = inputs[index];
        const { path } = input.node;
        const draft = typeInto(input, otherText(input));
        const changed = differences(spec, draft);
        expect(changed).not.toEqual([]);
        expect(changed.filter((other) => !isWithin(other, path))).toEqual([]);
        expect(schemaAt(schema, path)).toBeDefined();

        const edited = {
          ...input,
          node: { ...nodeAt(rootNode(schema, draft, spec), path), isRow: input.node.isRow },
        };
        expect(typeInto(edited, shownIn(input))).toStrictEqual(spec);
      }
    });
    fc.assert(property, SETTINGS);
  });
});
