import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { launchSandbox } from '@/sandbox/launch';
import { FROM_SOURCE } from '@/testing/sandbox';

let temp: string;
let env: NodeJS.ProcessEnv;

beforeEach(() => {
  temp = mkdtempSync(join(tmpdir(), 'launch-'));
  env = { ...FROM_SOURCE.env, TMPDIR: temp };
});
afterEach(() => rmSync(temp, { recursive: true }));

/** The sandbox program, and all that works in its folder. `temp` as an argument marks the first. */
const processes = () =>
  execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(temp));
const pidOf = (program: string) => parseInt(processes().find((line) => line.includes(program)) ?? '');
const leftovers = () => [...processes(), ...readdirSync(temp).filter((name) => name.startsWith('nodedeck-'))];
const launch = () => launchSandbox({ command: [...FROM_SOURCE.command, temp], env, clusters: 'management' });
const apiServerRuns = () => expect.poll(() => pidOf('kube-apiserver')).toBeGreaterThan(0);

it('leaves nothing behind when it is stopped', async () => {
  const sandbox = await launch();
  expect(processes()).toHaveLength(6);
  await sandbox.stop();
  expect(leftovers()).toEqual([]);
  expect(await sandbox.exited).toEqual({});
});

it.each([
  ['sandbox/main.ts', 'SIGKILL', 'The sandbox ended unexpectedly (SIGKILL).'],
  ['sandbox/main.ts', 'SIGINT', 'The sandbox ended unexpectedly (exit code 0).'],
  ['--data-dir', 'SIGKILL', 'The sandbox failed: etcd ended with SIGKILL.'],
])('leaves nothing behind, and says why, when %s gets %s', async (program, signal, message) => {
  const failure = launch().catch((error: Error) => error.message);
  await apiServerRuns();
  process.kill(pidOf(program), signal);
  expect(await failure).toContain(message);
  await expect.poll(leftovers).toEqual([]);
});

it('leaves nothing behind when its parent is killed', async () => {
  const script = `import(process.env.LAUNCH).then(({ launchSandbox }) =>
    launchSandbox({ command: JSON.parse(process.env.COMMAND), clusters: 'management' }))`;
  const parent = spawn(process.execPath, [...FROM_SOURCE.command.slice(1, -1), '-e', script], {
    env: {
      ...env,
      LAUNCH: new URL('launch.ts', import.meta.url).href,
      COMMAND: JSON.stringify([...FROM_SOURCE.command, temp]),
    },
  });
  await apiServerRuns();
  parent.kill('SIGKILL');
  await once(parent, 'exit');
  await expect.poll(leftovers).toEqual([]);
});

it('explains in one line why it cannot start', async () => {
  await expect(launchSandbox({ ...FROM_SOURCE, scenario: 'nope' })).rejects.toThrow(
    /^There is no scenario "nope". Choose one of: default, v1beta1, .*\.$/,
  );
  env.NODEDECK_SANDBOX_BIN = temp;
  await expect(launch()).rejects.toThrow(/^NODEDECK_SANDBOX_BIN is .*, which lacks etcd, .*unset it\.$/);
  expect(leftovers()).toEqual([]);
});
