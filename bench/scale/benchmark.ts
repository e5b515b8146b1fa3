/** What every measure works with: the cluster, kubectl, and the console's production build. */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT, spawnConsole, type ConsoleProcess } from '@/e2e/support/console';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { freePort } from '@/sandbox/host/ports';
import { waitFor } from '@/sandbox/wait';
import { CLUSTER } from './shape';
import { timed } from './statistics';
import { SIGN_IN_FLAGS } from './team';

const TOKEN = randomUUID();

export interface Benchmark {
  plane: ControlPlane;
  nodes: number;
  /** Flags for Node.js in the console's process. */
  nodeFlags: string[];
  churnMinutes: number;
  report(name: string, figure: string): void;
}

export interface Memory {
  /** Heap and buffers after a full collection. */
  retained: number;
  resident: number;
  peak: number;
}

export interface MeasuredConsole extends ConsoleProcess {
  url: string;
  /** What lets a request in. */
  credentials: Record<string, string>;
  metricsUrl: string;
  /** A path that does not begin with a slash is below the big cluster. */
  ask<Answer>(path: string): Promise<Answer>;
  /** Receives the compressed answer, and leaves the reading to a browser that would be on another machine. */
  download(path: string, credentials: Record<string, string>): Promise<void>;
  untilLive(path: string): Promise<void>;
  memory(): Promise<Memory>;
}

export const CLUSTER_PATH = `/clusters/${CLUSTER.namespace}/${CLUSTER.name}`;

export function kubectl({ plane }: Benchmark, ...args: string[]): Promise<number> {
  return timed(async () => {
    const child = spawn('kubectl', ['--kubeconfig', plane.kubeconfigPath, ...args], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    const [code] = (await once(child, 'exit')) as [number];
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')} ended with ${code}.`);
  });
}

/** Runs `work` on a console that has not read anything yet. With a `cookie`, it is one to which people sign in. */
export async function withConsole(
  benchmark: Benchmark,
  work: (app: MeasuredConsole) => Promise<void>,
  cookie?: string,
): Promise<void> {
  const [port, metricsPort] = [await freePort(), await freePort()];
  const probe = join(import.meta.dirname, 'probe.js');
  const running = spawnConsole({
    kubeconfig: benchmark.plane.kubeconfigPath,
    flags: [
      '--port',
      `${port}`,
      '--metrics-port',
      `${metricsPort}`,
      ...(cookie ? SIGN_IN_FLAGS : ['--token', TOKEN]),
    ],
    command: [
      process.execPath,
      '--expose-gc',
      '--import',
      probe,
      ...benchmark.nodeFlags,
      join(ROOT, 'bin/nodedeck.js'),
    ],
  });
  await waitFor('the console', () => running.output().includes('"ready"'));
  const url = `http://127.0.0.1:${port}`;
  // With a timeout the agent drops an idle connection before the server does, and so never sends on a closing one.
  const agent = new Agent({ keepAlive: true, timeout: 4_000 });
  const credentials: Record<string, string> = cookie ? { cookie } : { authorization: `Bearer ${TOKEN}` };
  const reports = (): string[] => running.output().match(/(?<=^memory ).*(?=\n)/gm) ?? [];

  async function request(path: string, headers = credentials): Promise<Buffer> {
    const address = `${url}/api${path.startsWith('/') ? path : `${CLUSTER_PATH}/${path}`}`;
    const sent = get(address, { agent, headers });
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const body = Buffer.concat(await response.toArray());
    if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}: ${body}`);
    return body;
  }

  const app: MeasuredConsole = {
    ...running,
    url,
    credentials,
    metricsUrl: `http://127.0.0.1:${metricsPort}/metrics`,
    ask: async <Answer>(path: string) => JSON.parse(String(await request(path))) as Answer,
    download: async (path, own) => void (await request(path, { ...own, 'accept-encoding': 'gzip' })),
    async untilLive(path) {
      for (;;) {
        const { state, reason } = await app.ask<{ state: string; reason?: string }>(path);
        if (state === 'live') return;
        if (state !== 'loading') throw new Error(`${path} is ${state}: ${reason}`);
        // As often as a browser hears of a change.
        await sleep(150);
      }
    },
    async memory() {
      const known = reports().length;
      process.kill(running.pid, 'SIGUSR2');
      while (reports().length === known) await sleep(50);
      return JSON.parse(reports().at(-1) ?? '') as Memory;
    },
  };
  try {
    await work(app);
  } finally {
    agent.destroy();
    await running.stop();
  }
}

/** Waits until the console holds all that the Node Groups and Pods pages show. */
export async function warm(app: MeasuredConsole): Promise<void> {
  for (const path of ['groups', 'pod-summary', 'pods?limit=1', 'diagnoses', 'rollouts'])
    await app.untilLive(path);
}
