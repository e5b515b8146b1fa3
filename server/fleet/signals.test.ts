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

  vi.advanceTimersByTime(20);
  expect(told).toEqual(['a']);
  leave();
  vi.runAllTimers();
  expect(told).toEqual(['a', 'c']);
});

test('the first change after a quiet time is announced soon, and later ones once a round', () => {
  vi.useFakeTimers();
  const signals = new Signals(150);
  const [began, toldAt] = [Date.now(), []];
  signals.subscribe({ kind: 'launch-token' }, () => toldAt.push(Date.now() - began));
  for (const at of [0, 10, 30, 100, 180, 1_000])
    setTimeout(() => signals.note({} as AuthorisedStore, { group: '', kind: 'Pod' }, 'shop'), at);

  vi.runAllTimers();
  expect(toldAt).toEqual([20, 170, 320, 1_020]);
});
