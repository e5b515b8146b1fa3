import { createHash, randomInt } from 'node:crypto';

const LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

const letters = (numbers: number[]): string =>
  numbers.map((number) => LETTERS[number % LETTERS.length]).join('');

const suffixed = (base: string, suffix: string): string => `${base.slice(0, 57)}-${suffix}`;

const digestOf = (content: unknown): Buffer => createHash('sha256').update(JSON.stringify(content)).digest();

/** Like Kubernetes' generated names, and short enough for a label. */
export const randomName = (base: string): string =>
  suffixed(base, letters(Array.from({ length: 5 }, () => randomInt(LETTERS.length))));

/** Looks as random, but is the same for the same content. */
export const contentName = (base: string, content: unknown): string =>
  suffixed(base, letters([...digestOf(content).subarray(0, 5)]));

export const numericHash = (content: unknown): number => digestOf(content).readUInt32BE();
