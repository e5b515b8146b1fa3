/** Many people on the Node Groups page. Each is played by a client that asks what a real browser was seen to ask. */
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '@/bench/scale/browser';
import { warm, withConsole, type MeasuredConsole, type Benchmark } from '@/bench/scale/benchmark';
import { nodeName, range } from '@/bench/scale/shape';
import { p95, ratio, spread, timed } from '@/bench/scale/statistics';

const CHANGES = 20;
const CHANGE_EVERY_MS = 1_000;

function change({ plane }: Benchmark, turn: number): Promise<unknown> {
  return plane.client.request('PATCH', `/api/v1/nodes/${nodeName(1)}`, {
    spec: { unschedulable: turn % 2 === 0 },
  });
}

/** What a real page asks after a change. */
async function recordQuestions(benchmark: Benchmark, app: MeasuredConsole): Promise<string[]> {
  const questions = new Set<string>();
  await withBrowser(app, async (page, open) => {
    await open('groups');
    await page
      .getByText(/Ready$/)
      .first()
      .waitFor();
    await sleep(2_000);
    page.on('request', (request) => questions.add(request.url().split('/api')[1] ?? ''));
    for (const turn of range(2)) await change(benchmark, turn).then(() => sleep(CHANGE_EVERY_MS));
  });
  return [...questions].filter(Boolean);
}

async function watchCount({ plane }: Benchmark): Promise<number> {
  const metrics = await plane.client.request<string>('GET', '/metrics');
  const lines = metrics.match(/^apiserver_longrunning_requests\{.*verb="WATCH".*$/gm) ?? [];
  return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

async function gather(
  benchmark: Benchmark,
  app: MeasuredConsole,
  questions: string[],
  people: number,
): Promise<{ times: number[]; lags: number[]; watches: number }> {
  const times: number[] = [];
  const lags: number[] = [];
  let changedAt = 0;
  const headers = { authorization: `Bearer ${app.token}` };
  const streams = await Promise.all(
    range(people).map(async () => {
      const [stream] = (await once(get(`${app.url}/api/events`, { headers }), 'response')) as [
        IncomingMessage,
      ];
      await once(stream, 'data');
      let round: Promise<unknown> = Promise.resolve();
      stream.on('data', (chunk: Buffer) => {
        if (!chunk.includes('changed')) return;
        const since = changedAt;
        round = round.then(async () => {
          await Promise.all(questions.map(async (path) => times.push(await timed(() => app.download(path)))));
          lags.push(performance.now() - since);
        });
      });
      return { stream, finished: () => round };
    }),
  );
  for (const turn of range(CHANGES)) {
    await change(benchmark, turn);
    changedAt = performance.now();
    await sleep(CHANGE_EVERY_MS);
  }
  const watches = await watchCount(benchmark);
  for (const { stream } of streams) stream.destroy();
  await Promise.all(streams.map(({ finished }) => finished()));
  return { times, lags, watches };
}

export function crowd(benchmark: Benchmark): Promise<void> {
  return withConsole(benchmark, async (app) => {
    await warm(app);
    const questions = await recordQuestions(benchmark, app);
    const one = await gather(benchmark, app, questions, 1);
    const many = await gather(benchmark, app, questions, 100);
    benchmark.report(
      `1 browser, ${questions.length} requests a change`,
      `${spread(one.times)}, ${one.watches} watches`,
    );
    benchmark.report(
      '100 browsers',
      `${spread(many.times)}, ${many.watches} watches, p95 ${ratio(p95(many.times), p95(one.times))}`,
    );
    benchmark.report(
      'From a change to all answers, 1 and 100 browsers',
      `${spread(one.lags)} and ${spread(many.lags)}`,
    );
  });
}
