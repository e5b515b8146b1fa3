/**
 * Cluster API pastes values into the YAML of the user data, without quoting or escaping them: the templates are in
 * its bootstrap/kubeadm/internal/cloudinit and ignition/clc.
 */
import { readYamlDocument } from '@/lib/base/yaml-dialects';

/** What YAML refuses, and the line breaks after which Cluster API does not indent. */
const UNPASTABLE = /[^\t\n\r\x20-\x7E\xA0-\u{10FFFF}]|\r(?!\n|$)|[\u2028\u2029\uFFFE\uFFFF]/u;

export function unpastableCodePoint(text: string): number | undefined {
  return UNPASTABLE.exec(text)?.[0].codePointAt(0);
}

export const isJinja = (text: string): boolean => /\{[{%#]/.test(text);

/** How the text fares as a YAML block, which takes its indentation from its first line. */
export function fateAsBlock(text: string): 'intact' | 'altered' | 'unreadable' {
  const lines = text
    .split(/\r?\n/)
    .map((line) => ({ indent: line.search(/[^ ]|$/), isBlank: !/[^ ]/.test(line) }));
  const first = lines.findIndex(({ isBlank }) => !isBlank);
  const indent = lines.slice(0, first + 1).reduce((most, line) => Math.max(most, line.indent), 0);
  if (lines.some((line) => !line.isBlank && line.indent < indent)) return 'unreadable';
  return indent > 0 || text.includes('\r') ? 'altered' : 'intact';
}

/** Whether a file with this text reaches a machine byte for byte, through cloud-init and Ignition alike. */
export function survivesAsBlock(text: string): boolean {
  const endsInOneNewline = /[^\n]\n$/.test(text);
  return (
    endsInOneNewline &&
    !/^\s|[\r\uFEFF]/.test(text) &&
    !isJinja(text) &&
    unpastableCodePoint(text) === undefined
  );
}

/** What YAML makes of the text when it stands after a key, or `undefined` when that breaks the document. */
export function readPasted(text: string): unknown {
  const line = text.trim();
  const hasBareTab = line.includes('\t') && !/^["']/.test(line);
  if (line.includes('\n') || hasBareTab || unpastableCodePoint(line) !== undefined) return undefined;
  const { document } = readYamlDocument(`value: ${line}`, 'kubectl');
  const isBroken = document.errors.length + document.warnings.length > 0 || line.startsWith('*');
  return isBroken ? undefined : (document.toJS() as { value: unknown }).value;
}

/** The text as it must be stored for a machine to get it unchanged. */
export function quotedForPasting(text: string): string {
  if (!isJinja(text) && readPasted(text) === text) return text;
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/\{(?=[{%#])|[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g, escape);
}

/** Undoes `quotedForPasting`, and leaves any other text as it is stored. */
export function withoutPastingQuotes(stored: string): string {
  const text = stored.startsWith('"') && readPasted(stored);
  return typeof text === 'string' && quotedForPasting(text) === stored ? text : stored;
}
