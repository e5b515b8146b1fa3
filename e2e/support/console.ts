import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');

/** Holds the key that signs operations, in place of the developer's own state folder. */
const XDG_STATE_HOME = mkdtempSync(path.join(tmpdir(), 'nodedeck-state-'));
process.on('exit', () => rmSync(XDG_STATE_HOME, { recursive: true, force: true }));

interface ConsoleOptions {
  kubeconfig?: string;
  flags?: string[];
  env?: Record<string, string>;
  /** In place of the built `bin/nodedeck.js`. */
  command?: [string, ...string[]];
}

/** The command for the build that is served under `PREFIX`. */
export const PREFIX = '/ops/nodedeck';
export const PREFIXED: [string, ...string[]] = [process.execPath, path.join(ROOT, 'e2e/support/prefixed.js')];

export interface ConsoleProcess {
  pid: number;
  /** Standard output and standard error so far. */
  output(): string;
  /** The printed link. Rejects, with the output, if the process ends first. */
  printedLink(): Promise<string>;
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>;
  stop(): Promise<void>;
}

export interface RunningConsole extends ConsoleProcess {
  /** The address, without a closing slash. */
  url: string;
  /** Opening it signs a browser in. */
  link: string;
  token: string;
}

/** Starts the built console on a free port, without waiting for it. */
export function spawnConsole({ kubeconfig, flags = [], env, command }: ConsoleOptions): ConsoleProcess {
  const [program, ...args] = command ?? [process.execPath, path.join(ROOT, 'bin/nodedeck.js')];
  const child = spawn(program, [...args, ...(kubeconfig ? ['--kubeconfig', kubeconfig] : []), ...flags], {
    cwd: ROOT,
    // A test must never reach the developer's own cluster, nor that of a pod in which it runs.
    env: {
      ...process.env,
      KUBECONFIG: '/dev/null',
      KUBERNETES_SERVICE_HOST: '',
      NODEDECK_PORT: '0',
      XDG_STATE_HOME,
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (child.pid === undefined) throw new Error(`Could not start ${program}.`);

  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const exited = new Promise<number | null>((resolve) => child.on('close', resolve));

  return {
    pid: child.pid,
    output: () => output,
    exited,
    printedLink: () =>
      new Promise((resolve, reject) => {
        const look = () => {
          const link = /(http:\S+\?token=\S+)\n/.exec(output)?.[1];
          if (link) resolve(link);
        };
        child.stdout.on('data', look);
        look();
        void exited.then((code) => reject(new Error(`Nodedeck ended with code ${code}:\n${output}`)));
      }),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

/** Starts the built console on a free port, and waits until it is ready. */
export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const started = spawnConsole(options);
  const link = await started.printedLink();
  const token = new URL(link).searchParams.get('token') ?? '';
  return { ...started, link, token, url: link.replace(/\/?\?.*/, '') };
}
