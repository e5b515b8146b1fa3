/** How a setting's value gets into a form, and back out of what the operator has typed. */
import type { Path } from '@/lib/base/path';
import { cleanInput } from '@/lib/base/text';
import type { AutoscalingRange, HealthCheck } from '@/lib/capi/settings/value-types';
import { formatDuration } from '@/lib/kube/duration';
import type { StringMap } from '@/lib/kube/object';
import type { FormParser } from './parser';
import { READERS, type KeyValueRow, type Reader } from './readers';

export interface FormField<Value, Input> {
  toInput(value: Value): Input;
  /** `path` is the field's place in the form. */
  parse(input: Input, parser: FormParser, path: Path): Value;
}

const asText = (value: string | number | null | undefined): string => String(value ?? '');
const asDuration = (seconds: number | null): string => (seconds === null ? '' : formatDuration(seconds));

/** For a control that edits the value itself, such as a checkbox. */
export function directField<Value>(): FormField<Value, Value> {
  return { toInput: (value) => value, parse: (input) => input };
}

/** One line of text, in which nothing means "not set". */
export function textField<Value extends string | number>(
  reader: Reader<Value>,
  toInput: (value: Value | null) => string = asText,
): FormField<Value | null, string> {
  return { toInput, parse: (text, parser, path) => parser.read(path, reader, text) };
}

export const durationField = textField(READERS.duration, asDuration);

export const rangeField: FormField<AutoscalingRange | null, { min: string; max: string }> = {
  toInput: (range) => ({ min: asText(range?.min), max: asText(range?.max) }),
  parse: ({ min, max }, parser, path) => ({
    min: parser.read([...path, 'min'], READERS.whole, min),
    max: parser.read([...path, 'max'], READERS.whole, max),
  }),
};

export function keyValueField(
  readRow: (row: KeyValueRow) => KeyValueRow,
): FormField<StringMap, KeyValueRow[]> {
  return {
    toInput: (map) => Object.entries(map).map(([key, value]) => ({ key, value })),
    parse(rows, parser, path) {
      const map = new Map<string, string>();
      for (const [index, { key, value }] of rows.map(readRow).entries()) {
        if (map.has(key))
          parser.complain([...path, index, 'key'], `${key} is listed already. Keep one of them.`);
        else if (key) map.set(key, value);
        else if (value) parser.complain([...path, index, 'key'], 'Give a key for this value.');
      }
      return Object.fromEntries(map);
    },
  };
}

export interface HealthCheckInput {
  name: string;
  conditions: { type: string; status: string; timeout: string }[];
  startupTimeout: string;
  maxUnhealthy: string;
  unhealthyRange: string;
}

function parseHealthCheck(input: HealthCheckInput, parser: FormParser, path: Path): HealthCheck {
  return {
    name: input.name,
    conditions: input.conditions.map(({ type, status, timeout }, row) => ({
      type: cleanInput(type),
      status,
      timeout:
        parser.read(
          [...path, 'conditions', row, 'timeout'],
          READERS.duration,
          timeout,
          'Give a time, such as 5m.',
        ) ?? 0,
    })),
    startupTimeout: parser.read([...path, 'startupTimeout'], READERS.duration, input.startupTimeout),
    maxUnhealthy: parser.read([...path, 'maxUnhealthy'], READERS.share, input.maxUnhealthy),
    unhealthyRange: parser.read([...path, 'unhealthyRange'], READERS.range, input.unhealthyRange),
  };
}

export const healthChecksField: FormField<HealthCheck[], HealthCheckInput[]> = {
  toInput: (checks) =>
    checks.map(({ name, conditions, startupTimeout, maxUnhealthy, unhealthyRange }) => ({
      name,
      conditions: conditions.map((condition) => ({ ...condition, timeout: asDuration(condition.timeout) })),
      startupTimeout: asDuration(startupTimeout),
      maxUnhealthy: asText(maxUnhealthy),
      unhealthyRange: asText(unhealthyRange).replace(/^\[|\]$/g, ''),
    })),
  parse: (inputs, parser, path) =>
    inputs.map((input, index) => parseHealthCheck(input, parser, [...path, index])),
};
