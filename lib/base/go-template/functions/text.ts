/** Sprig's functions for text and its encodings. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { trim } from 'es-toolkit';
import { Base64 } from 'js-base64';
import { checkLength, TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { format, fromJson, quote, toJson, type Value } from '@/lib/base/go-template/values';
import { toStrings } from './collections';
import { fixed, type Functions } from './signature';

function joined(parts: string[], separator: string): string {
  checkLength(parts.length * separator.length);
  return parts.join(separator);
}

const split = (separator: string, text: string): string[] => (separator ? text.split(separator) : [...text]);

function replace(old: string, replacement: string, text: string): string {
  return joined(old ? text.split(old) : ['', ...text, ''], replacement);
}

function repeat(count: number, text: string): string {
  if (count < 0) throw new TemplateFailure('gets a negative count');
  checkLength(count * text.length);
  return text.repeat(count);
}

function indent(spaces: number, text: string): string {
  const padding = repeat(spaces, ' ');
  return padding + replace('\n', `\n${padding}`, text);
}

/** Go cuts text by bytes, which are its characters only in ASCII. */
function ascii(text: string): string {
  if (/\P{ASCII}/u.test(text)) throw new UnsupportedTemplate('a part of a text that is not ASCII');
  return text;
}

function substring(start: number, end: number, text: string): string {
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 ? text.length : Math.min(end, text.length)];
  if (from > to || to > text.length) throw new TemplateFailure('reads past the end of the text');
  return ascii(text).slice(from, to);
}

/** As Go's encoder writes it, which keeps JSON safe inside HTML. */
function escapedJson(value: Value): string {
  return toJson(value).replace(
    /[<>&\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function parseJson(text: string): Value {
  try {
    return fromJson(JSON.parse(text));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function decodeBase64(text: string): string {
  const decoded = Base64.isValid(text) ? Base64.decode(text) : '';
  if (Base64.encode(decoded) !== text)
    throw new UnsupportedTemplate('b64dec with something other than encoded text');
  return decoded;
}

export const TEXT_FUNCTIONS: Functions = {
  toString: fixed(['any'], format),
  quote: (values) => toStrings(values).map(quote).join(' '),
  squote: (values) =>
    toStrings(values)
      .map((text) => `'${text}'`)
      .join(' '),
  cat: (values) => toStrings(values).join(' '),
  upper: fixed(['string'], (text) => text.toUpperCase()),
  lower: fixed(['string'], (text) => text.toLowerCase()),
  trim: fixed(['string'], (text) => text.trim()),
  trimAll: fixed(['string', 'string'], (cut, text) => trim(text, [...new Set(ascii(cut))])),
  trimPrefix: fixed(['string', 'string'], (cut, text) => text.slice(text.startsWith(cut) ? cut.length : 0)),
  trimSuffix: fixed(['string', 'string'], (cut, text) =>
    text.slice(0, text.length - (text.endsWith(cut) ? cut.length : 0)),
  ),
  nospace: fixed(['string'], (text) => ascii(text).replace(/\s/g, '')),
  trunc: fixed(['int', 'string'], (count, text) =>
    count < 0 ? ascii(text).slice(count) : ascii(text).slice(0, count),
  ),
  substr: fixed(['int', 'int', 'string'], substring),
  contains: fixed(['string', 'string'], (part, text) => text.includes(part)),
  hasPrefix: fixed(['string', 'string'], (part, text) => text.startsWith(part)),
  hasSuffix: fixed(['string', 'string'], (part, text) => text.endsWith(part)),
  replace: fixed(['string', 'string', 'string'], replace),
  repeat: fixed(['int', 'string'], repeat),
  indent: fixed(['int', 'string'], indent),
  nindent: fixed(['int', 'string'], (spaces, text) => `\n${indent(spaces, text)}`),
  join: fixed(['string', 'any'], (separator, list) => joined(toStrings(list), separator)),
  splitList: fixed(['string', 'string'], split),
  split: fixed(
    ['string', 'string'],
    (separator, text) => new Map(split(separator, text).map((part, index) => [`_${index}`, part])),
  ),

  toJson: fixed(['any'], escapedJson),
  mustToJson: fixed(['any'], escapedJson),
  toRawJson: fixed(['any'], toJson),
  fromJson: fixed(['string'], parseJson),
  b64enc: fixed(['string'], (text) => Base64.encode(text)),
  b64dec: fixed(['string'], decodeBase64),
  sha256sum: fixed(['string'], (text) => bytesToHex(sha256(utf8ToBytes(text)))),
};
