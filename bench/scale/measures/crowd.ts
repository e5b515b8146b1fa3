/** A hundred signed-in people on the Node Groups page. Each is played by a client that asks what a real browser was seen to ask. */
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '@/bench/scale/browser';
import { warm, withConsole, type MeasuredConsole, type Benchmark } from '@/bench/scale/benchmark';
import { CLUSTER, groupName, GROUPS, range } from '@/bench/scale/shape';
import { spread, timed } from '@/bench/scale/statistics';
import { cookieOf, grantRights } from '@/bench/scale/team';

const CHANGES = 16;
const CHANGE_EVERY_MS = 2_000;
const REFRESH_MS = 10_000;
const PEOPLE = 100;
/** Every fifth person may see one namespace. */
const TENANT_EVERY = 5;

/** It scales a group up and back, which everybody may see. */
function change({ plane, nodes }: Benchmark, turn: number): Promise<unknown> {
  const path = `/apis/cluster.x-k8s.io/v1beta2/namespaces/${CLUSTER.namespace}/machinedeployments/${groupName(1)}`;
  return plane.client.request('PATCH', path, { spec: { replicas: nodes / GROUPS + ((turn + 1) % 2) } });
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
  const screens: { stream: IncomingMessage; finished(): Promise<unknown> }[] = [];
  for (const index of range(people)) {
    const group = (index + 1) % TENANT_EVERY === 0 ? 'tenants' : 'viewers';
    const headers = { cookie: await cookieOf(`person-${index}`, group) };
    const [stream] = (await once(get(`${app.url}/api/events`, { headers }), 'response')) as [IncomingMessage];
    await once(stream, 'data');
    let round: Promise<unknown> = Promise.resolve();
    const refresh = (): Promise<unknown> => Promise.all(questions.map((path) => app.download(path, headers)));
    await refresh();
    // A page also asks when nothing has changed, which keeps its person's rights known.
    const timer = setInterval(() => void (round = round.then(refresh)), REFRESH_MS);
    stream.once('close', () => clearInterval(timer));
    stream.on('data', (chunk: Buffer) => {
      if (!chunk.includes('changed')) return;
      const since = changedAt;
      round = round.then(async () => {
        await Promise.all(
          questions.map(async (path) => times.push(await timed(() => app.download(path, headers)))),
        );
        lags.push(performance.now() - since);
      });
    });
    screens.push({ stream, finished: () => round });
  }
  for (const turn of range(CHANGES)) {
    await change(benchmark, turn);
    changedAt = performance.now();
    await sleep(CHANGE_EVERY_MS);
  }
  const watches = await watchCount(benchmark);
  for (const { stream } of screens) stream.destroy();
  await Promise.all(screens.map(({ finished }) => finished()));
  return { times, lags, watches };
}

export async function crowd(benchmark: Benchmark): Promise<void> {
  await grantRights(benchmark.plane);
  async function measure(app: MeasuredConsole): Promise<void> {
    await warm(app);
    const questions = await recordQuestions(benchmark, app);
    benchmark.report(
      'A page asks after a change for',
      questions.map((path) => basename(path).split('?')[0]).join(', '),
    );
    for (const people of [1, PEOPLE]) {
      const { times, lags, watches } = await gather(benchmark, app, questions, people);
      benchmark.report(
        `${people} signed in, one of ${questions.length} requests`,
        `${spread(times)}, ${watches} watches`,
      );
      benchmark.report(`${people} signed in, from a change to all answers`, spread(lags));
      if (lags.length < people * CHANGES)
        throw new Error(`Only ${lags.length} of ${people * CHANGES} changes reached a screen.`);
    }
  }
  await withConsole(benchmark, measure, await cookieOf('person-0', 'viewers'));
}
