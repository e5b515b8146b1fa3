import { isFields } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { readNumber, type Reading } from '@/lib/base/reading';
import { formatYaml, parseYaml } from '@/lib/base/yaml';

/** Between a stored value and the text of its field. `parse` never sees blank text. */
export interface Codec {
  format(value: unknown): string;
  parse(text: string): Reading;
}

const asText = (value: unknown): string => String(value ?? '');

function readInteger(text: string): Reading {
  const reading = readNumber(text);
  return 'value' in reading && !Number.isInteger(reading.value)
    ? { problem: 'Enter a whole number.' }
    : reading;
}

/** Spaces around a single line come from pasting. In several lines they may matter. */
const textCodec: Codec = {
  format: asText,
  parse: (text) => ({ value: text.includes('\n') ? text : text.trim() }),
};

const intOrStringCodec: Codec = {
  format: asText,
  parse: (text) => (/^\s*-?[\d,]+\s*$/.test(text) ? readInteger(text) : textCodec.parse(text)),
};

/** The text of a choice is its JSON, which keeps `""` apart from "not set" and `true` from `"true"`. */
export const choiceCodec: Codec = {
  format: (value) => (value === undefined || value === null ? '' : JSON.stringify(value)),
  parse: (text) => ({ value: JSON.parse(text) as unknown }),
};

export const wordsCodec: Codec = {
  format: (value) => (Array.isArray(value) ? value.join(', ') : ''),
  parse: (text) => ({ value: text.split(/[\s,]+/).filter(Boolean) }),
};

export const yamlCodec: Codec = {
  format: formatYaml,
  parse(text) {
    const result = parseYaml(text);
    return 'problem' in result ? { problem: result.problem.message, line: result.problem.line } : result;
  },
};

/** A whole spec, which a list or a word cannot stand for. */
export const specCodec: Codec = {
  format: formatYaml,
  parse(text) {
    const reading = yamlCodec.parse(text);
    const fits = 'problem' in reading || isFields(reading.value);
    return fits ? reading : { problem: 'Write the fields as "name: value", one on each line.' };
  },
};

export function isIntOrString(schema: Schema): boolean {
  // `/openapi/v3` spells it as the extension, as `anyOf`, or as a format, depending on the kind.
  const types = (schema.anyOf ?? schema.oneOf)?.map(({ type }) => type).sort();
  return (
    Boolean(schema['x-kubernetes-int-or-string']) ||
    schema.format === 'int-or-string' ||
    types?.join() === 'integer,string'
  );
}

export function scalarCodec(schema: Schema): Codec {
  if (isIntOrString(schema)) return intOrStringCodec;
  if (schema.type === 'integer') return { format: asText, parse: readInteger };
  return schema.type === 'number' ? { format: asText, parse: readNumber } : textCodec;
}
