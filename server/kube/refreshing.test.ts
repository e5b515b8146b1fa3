import { expect, test, vi } from 'vitest';
import { Refreshing } from './refreshing';

test('a server that failed and now hangs is not waited for, and its late answer is kept', async () => {
  let answer = (value: string): void => expect.unreachable(value);
  const load = vi
    .fn<() => Promise<string>>()
    .mockResolvedValueOnce('old')
    .mockRejectedValueOnce(new Error('down'))
    .mockImplementation(() => new Promise((resolve) => (answer = resolve)));
  const cache = new Refreshing(load, 0);
  expect(await cache.get()).toBe('old');
  await expect(cache.refresh()).rejects.toThrow('down');
  expect(await cache.get()).toBe('old');
  await expect(cache.refresh()).rejects.toThrow('down');
  expect(load).toHaveBeenCalledTimes(3);
  answer('new');
  await expect.poll(() => cache.get(), { timeout: 20_000 }).toBe('new');
});
