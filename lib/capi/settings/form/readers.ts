/** Reads what people really type. Each reader gives the value, or what to type instead. */
import { uniq } from 'es-toolkit';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { normaliseVersion } from '@/lib/kube/version';
import { parseDuration } from '@/lib/kube/duration';
import type { Reading } from '@/lib/base/reading';
import { cleanInput, unquoted } from '@/lib/base/text';

export interface KeyValueRow {
  key: string;
  value: string;
}

export type Reader<Value> = (text: string) => Reading<Value | null>;

/** Empty text is "not set". */
function reader<Value>(problem: string, read: (text: string) => Value | undefined): Reader<Value> {
  return (typed) => {
    const text = cleanInput(typed);
    const value = text ? read(text) : null;
    return value === undefined ? { problem } : { value };
  };
}

const wholeNumber = (text: string): number | undefined =>
  /^\+?\d{1,15}$/.test(text) ? Number(text) : undefined;

export const READERS = {
  text: reader('', (text) => text),
  whole: reader('Give a whole number, 0 or more.', wholeNumber),
  share: reader('Give a whole number such as 1, or a percentage such as 25%.', (text) => {
    const percent = /^(\d{1,9})\s*%$/.exec(text)?.[1];
    return percent ? `${Number(percent)}%` : wholeNumber(text);
  }),
  duration: reader('Give a time such as 90, 90s, 5m or 1h30m.', parseDuration),
  version: reader('Give a full version, such as v1.34.3.', normaliseVersion),
  range: reader('Give a range such as 1-3.', (text) => {
    const match = /^\[?\s*(\d+)\s*[-–]\s*(\d+)\s*\]?$/.exec(text);
    return match ? `[${match[1]}-${match[2]}]` : undefined;
  }),
};

/** `ingress, gpu`, with any separator, and whole label keys as they get pasted. */
export function readRoles(text: string): string[] {
  const words = cleanInput(text).split(/[\s,;]+/);
  return uniq(
    words.map((word) => word.replace(ROLE_PREFIX, '').replace(/=("")?$/, '')).filter(Boolean),
  ).sort();
}

/** A script from a Windows editor would fail on its first line, as would one that does not name its shell. */
export function readScript(text: string): string {
  const script = text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .trim();
  return script && `${script.startsWith('#!') ? '' : '#!/bin/bash\n'}${script}\n`;
}

/** `key=value` or `key: value`, pasted into the first field, means what it says. */
export function readAnnotation({ key, value }: KeyValueRow): KeyValueRow {
  const [name = '', pasted] = unquoted(key).split(/\s*[=:]\s*(.*)/);
  return { key: unquoted(name), value: pasted ? unquoted(pasted) : value.trim() };
}

/** Unlike an annotation's, a label's value can hold no quotes of its own. */
export function readLabel(row: KeyValueRow): KeyValueRow {
  const { key, value } = readAnnotation(row);
  return { key, value: unquoted(value) };
}
