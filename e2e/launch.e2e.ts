import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { sharedSandbox } from '@/testing/sandbox';
import { spawnConsole, startConsole, type ConsoleProcess, type RunningConsole } from './support/console';
import { descendantsOf, stillRunning } from './support/processes';

const started: ConsoleProcess[] = [];
test.afterEach(() => Promise.all(started.splice(0).map((nodedeck) => nodedeck.stop())));

async function start(options: Parameters<typeof startConsole>[0]) {
  const nodedeck = await startConsole(options);
  started.push(nodedeck);
  return nodedeck;
}

async function runToEnd(options: Parameters<typeof spawnConsole>[0]) {
  const nodedeck = spawnConsole(options);
  started.push(nodedeck);
  return { code: await nodedeck.exited, lines: nodedeck.output().trimEnd().split('\n') };
}

const failure = (words: string) => ({ code: 1, lines: [expect.stringContaining(words)] });

function get({ url, token }: RunningConsole, route: string) {
  return fetch(`${url}${route}`, { headers: { authorization: `Bearer ${token}` } });
}

/** The processes of a console whose sandbox runs, while a client holds an event stream open. */
async function busyProcesses(nodedeck: RunningConsole) {
  const stream = await get(nodedeck, '/api/events');
  expect(stream.headers.get('content-type')).toContain('text/event-stream');
  stream.text().catch(() => undefined);
  const processes = descendantsOf(nodedeck.pid);
  expect(processes.map(({ command }) => command).join()).toContain('kube-apiserver');
  return processes;
}

test('--help and --version', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  expect(await runToEnd({ flags: ['--version'] })).toEqual({ code: 0, lines: [version] });
  expect(await runToEnd({ flags: ['--help'] })).toEqual({
    code: 0,
    lines: expect.arrayContaining([expect.stringContaining('--workload-context')]),
  });
});

test('a wrong flag or variable gets one line', async () => {
  expect(await runToEnd({ flags: ['--prot', '1'] })).toEqual(
    failure("unknown option '--prot' (Did you mean --port?)"),
  );
  expect(await runToEnd({ env: { NODEDECK_SCENARIO: 'nope' } })).toEqual(
    failure('NODEDECK_SCENARIO must be one of'),
  );
});

test('a missing or broken kubeconfig gets one line that names it', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'nodedeck-'));
  const kubeconfig = path.join(folder, 'config');
  try {
    expect(await runToEnd({ kubeconfig })).toEqual(failure(kubeconfig));
    writeFileSync(kubeconfig, 'clusters: [\n  - name');
    expect(await runToEnd({ env: { KUBECONFIG: kubeconfig } })).toEqual(failure(kubeconfig));
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test('a taken port gets one line, before the sandbox starts', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const result = await runToEnd({ flags: ['--sandbox', `--port=${port}`] }).finally(() => server.close());
  expect(result).toEqual(failure(`Port ${port} on 127.0.0.1 is already in use`));
});

test('variables stand in for flags, and the link comes once, when the console is ready', async () => {
  const { kubeconfigs } = await sharedSandbox();
  const nodedeck = await start({
    env: {
      KUBECONFIG: kubeconfigs.management,
      NODEDECK_TOKEN: 'mine',
      NODEDECK_READ_ONLY: '1',
      NODEDECK_SANDBOX: '',
    },
  });

  expect((await get(nodedeck, '/api/clusters')).status).toBe(200);
  expect(nodedeck.output().match(/http\S+/g)).toEqual([
    expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/\?token=mine$/),
  ]);
  expect(nodedeck.output()).toContain('read-only');
  expect(nodedeck.output()).not.toContain('sandbox');

  process.kill(nodedeck.pid, 'SIGTERM');
  expect(await nodedeck.exited).toBe(0);
});

test('without a kubeconfig the sandbox starts, and Ctrl-C leaves nothing of it', async () => {
  const nodedeck = await start({});
  expect(nodedeck.output()).toContain('so Nodedeck starts its sandbox');
  const kubeconfigs = nodedeck.output().match(/(?<=kubectl --kubeconfig )\S+/g) ?? [];
  expect(kubeconfigs.map(existsSync)).toEqual([true, true]);
  const processes = await busyProcesses(nodedeck);

  process.kill(nodedeck.pid, 'SIGINT');

  expect(await nodedeck.exited).toBe(0);
  expect(stillRunning(processes)).toEqual([]);
  expect(kubeconfigs.map(existsSync)).toEqual([false, false]);
});

test('`npm start` passes its flags on, and leaves no process when npm is killed', async () => {
  const nodedeck = await start({ command: ['npm', 'start', '--'], flags: ['--sandbox', '--token=mine'] });
  expect(nodedeck.token).toBe('mine');
  const processes = await busyProcesses(nodedeck);

  process.kill(nodedeck.pid, 'SIGKILL');

  await expect.poll(() => stillRunning(processes)).toEqual([]);
});

test('when the sandbox dies, the console says so and ends', async () => {
  const nodedeck = await start({ flags: ['--sandbox'] });
  const processes = await busyProcesses(nodedeck);
  const etcd = processes.find(({ command }) => /^\S*etcd /.test(command));
  if (!etcd) throw new Error('The sandbox runs no etcd.');

  process.kill(etcd.pid, 'SIGKILL');

  expect(await nodedeck.exited).toBe(1);
  expect(nodedeck.output().trimEnd().split('\n').at(-1)).toMatch(/^nodedeck: The sandbox failed: .*etcd/);
  await expect.poll(() => stillRunning(processes)).toEqual([]);
});
