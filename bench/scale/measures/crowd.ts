/** Many people on the Node Groups page. Each is played by a client that asks what a real browser was seen to ask. */
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../browser';
import { warm, withConsole, type App, type Rig } from '../rig';
import { nodeName, range } from '../shape';
import { p95, ratio, spread, timed } from '../statistics';

const CHANGES = 20;
const CHANGE_EVERY_MS = 1_000;

function change({ plane }: Rig, turn: number): Promise<unknown> {
  return plane.client.request('PATCH', `/api/v1/nodes/${nodeName(1)}`, {
    spec: { unschedulable: turn % 2 === 0 },
  });
}

/** What a real page asks after a change. */
async function recordQuestions(rig: Rig, app: App): Promise<string[]> {
  const questions = new Set<string>();
  await withBrowser(app, async (page, open) => {
    await open('groups');
    await page
      .getByText(/Ready$/)
      .first()
      .waitFor();
    await sleep(2_000);
    page.on('request', (request) => questions.add(request.url().split('/api')[1] ?? ''));
    for (const turn of range(2)) await change(rig, turn).then(() => sleep(CHANGE_EVERY_MS));
  });
  return [...questions].filter(Boolean);
}

async function watchCount({ plane }: Rig): Promise<number> {
  const metrics = await plane.client.request<string>('GET', '/metrics');
  const lines = metrics.match(/^apiserver_longrunning_requests\{.*verb="WATCH".*$/gm) ?? [];
  return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

async function gather(
  rig: Rig,
  app: App,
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
    await change(rig, turn);
    changedAt = performance.now();
    await sleep(CHANGE_EVERY_MS);
  }
  const watches = await watchCount(rig);
  for (const { stream } of streams) stream.destroy();
  await Promise.all(streams.map(({ finished }) => finished()));
  return { times, lags, watches };
}

export function crowd(rig: Rig): Promise<void> {
  return withConsole(rig, async (app) => {
    await warm(app);
    const questions = await recordQuestions(rig, app);
    const one = await gather(rig, app, questions, 1);
    const many = await gather(rig, app, questions, 100);
    rig.report(
      `1 browser, ${questions.length} requests a change`,
      `${spread(one.times)}, ${one.watches} watches`,
    );
    rig.report(
      '100 browsers',
      `${spread(many.times)}, ${many.watches} watches, p95 ${ratio(p95(many.times), p95(one.times))}`,
    );
    rig.report(
      'From a change to all answers, 1 and 100 browsers',
      `${spread(one.lags)} and ${spread(many.lags)}`,
    );
  });
}
