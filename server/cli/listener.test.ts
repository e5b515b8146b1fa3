import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { listen } from './listener';

test('closing waits for a write under way, but not for an event stream', async () => {
  const listener = await listen('127.0.0.1', 0);
  const url = `http://127.0.0.1:${listener.port}`;
  const writes = new EventEmitter();
  listener.answerWith((request, response) =>
    request.method === 'GET' ? response.write(': open\n\n') : writes.emit('write', response),
  );
  const stream = await fetch(url);
  const reply = fetch(url, { method: 'POST' });
  const [write] = await once(writes, 'write');

  const closed = listener.close().then(() => write.writableEnded);
  await expect(fetch(url)).rejects.toThrow();
  write.end('written');

  expect(await closed).toBe(true);
  expect(await (await reply).text()).toBe('written');
  await stream.body?.cancel();
});

test('an idle connection is kept for longer than a load balancer keeps it', async () => {
  const listener = await listen('127.0.0.1', 0);
  listener.answerWith((_, response) => response.end());
  const { headers } = await fetch(`http://127.0.0.1:${listener.port}`);
  await listener.close();
  expect(Number(headers.get('keep-alive')?.replace('timeout=', ''))).toBeGreaterThan(60);
});
