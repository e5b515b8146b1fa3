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
