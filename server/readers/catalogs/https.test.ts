import { expect, it } from 'vitest';
import { NO_DEADLINE as signal, startPlatform } from '@/testing/provider-platform';
import { jsonOf, send } from './https';

const ok = () => ({ body: 'ok' });

it('trusts a server by its CA, by either thumbprint, or when told to', async () => {
  const { url, trust, certificate } = await startPlatform(ok);
  const ways = [
    trust,
    { thumbprint: certificate.fingerprint },
    { thumbprint: certificate.fingerprint256.toLowerCase() },
    { insecure: true },
  ];
  for (const way of ways) expect(await send({ url, trust: way, signal })).toMatchObject({ text: 'ok' });
});

it('sends nothing to a server that has not proved itself', async () => {
  const { url, requests } = await startPlatform(ok);
  await expect(send({ url, signal })).rejects.toThrow('is not trusted');
  await expect(send({ url, trust: { thumbprint: 'AA:BB' }, signal })).rejects.toThrow('thumbprint');
  await expect(send({ url: url.replace('https', 'http'), signal })).rejects.toThrow('not an https:// URL');
  expect(requests).toEqual([]);
});

it('follows no redirect', async () => {
  const { url, trust, requests } = await startPlatform(() => ({
    status: 307,
    headers: { location: '/elsewhere' },
  }));
  await expect(send({ url, trust, signal }).then(jsonOf)).rejects.toThrow('redirect');
  expect(requests).toHaveLength(1);
});

it('gives up on a silent server at the deadline', async () => {
  const deadline = new AbortController();
  const { url, trust } = await startPlatform(() => void deadline.abort());
  await expect(send({ url, trust, signal: deadline.signal })).rejects.toThrow('did not answer in time');
});

it.each([
  [500, 'The platform answered with HTTP 500.'],
  [200, "The platform's reply is not JSON. Check its address."],
])('repeats nothing of a bad reply with status %d', async (status, message) => {
  const { url, trust } = await startPlatform(({ body }) => ({ status, body }));
  const reply = send({ url, trust, signal, method: 'POST', body: 'password=hunter2' });
  await expect(reply.then(jsonOf)).rejects.toMatchObject({ message });
});
