import { count, nameList } from '@/lib/text';

/** As many names as a sentence can carry. */
export const NAMES_IN_A_SENTENCE = 3;

export function few(names: string[]): string {
  return nameList(names, NAMES_IN_A_SENTENCE);
}

/** "1 pod moves", "3 pods move". */
export function podsThat(amount: number, one: string, many: string): string {
  return `${count(amount, 'pod')} ${amount === 1 ? one : many}`;
}
