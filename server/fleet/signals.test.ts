import { afterEach, expect, test, vi } from 'vitest';
import type { AuthorisedStore } from '@/server/store/authorised-store';
import { Signals } from './signals';

afterEach(() => void vi.useRealTimers());

test('browsers are told in turn, each once a round, and none that has left', () => {
  vi.useFakeTimers();
  const signals = new Signals(150);
  const told: string[] = [];
  const [, leave] = ['a', 'b', 'c'].map((name) =>
    signals.subscribe({ kind: 'launch-token' }, () => told.push(name)),
  );
  for (const namespace of ['shop', 'ci'])
    signals.note({} as AuthorisedStore, { group: '', kind: 'Pod' }, namespace);

  vi.advanceTimersByTime(150);
  expect(told).toEqual(['a']);
  leave();
  vi.runAllTimers();
  expect(told).toEqual(['a', 'c']);
});
