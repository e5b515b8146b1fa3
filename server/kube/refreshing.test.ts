import { expect, onTestFinished, test, vi } from 'vitest';
import { Refreshing } from './refreshing';

test('a server that failed and now hangs is not waited for, and its late answer is kept', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const minutePasses = () => vi.setSystemTime(Date.now() + 60_000);
  let answer = (value: string): void => expect.unreachable(value);
  const load = vi
    .fn<() => Promise<string>>()
    .mockResolvedValueOnce('old')
    .mockRejectedValueOnce(new Error('down'))
    .mockImplementation(() => new Promise((resolve) => (answer = resolve)));
  const cache = new Refreshing(load, 1_000);
  expect(await cache.get()).toBe('old');
  await expect(cache.refresh()).rejects.toThrow('down');
  minutePasses();
  expect(await cache.get()).toBe('old');
  minutePasses();
  await expect(cache.refresh()).rejects.toThrow('down');
  expect(load).toHaveBeenCalledTimes(3);
  answer('new');
  await new Promise(setImmediate);
  expect(await cache.get()).toBe('new');
});
