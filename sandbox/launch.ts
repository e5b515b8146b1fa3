import { spawn } from 'node:child_process';
import type { Crd } from '@/sandbox/crds/define';
import type { Call, Commands, Kubeconfigs, Report } from '@/sandbox/protocol';
import { type Setup, setupOf } from '@/sandbox/scenarios';

export interface LaunchOptions extends Partial<Setup> {
  /** The arguments that run main.ts under Node, the executable first. */
  command: string[];
  scenario?: string;
  onProgress?: (line: string) => void;
  /** Installed in place of the sandbox's own CRDs of the same name. */
  crds?: Crd[];
  env?: NodeJS.ProcessEnv;
}

export interface LaunchedSandbox {
  /** Paths of files that last as long as the sandbox. */
  kubeconfigs: Kubeconfigs;
  pid: number | undefined;
  /** Resolves when every process has ended and the sandbox's folder is gone. */
  stop(): Promise<void>;
  /** Never rejects. `error` says in one line why the sandbox ended, unless it was asked to. */
  exited: Promise<{ error?: string }>;
  call<C extends keyof Commands>(command: C, request: Parameters<Commands[C]>[0]): ReturnType<Commands[C]>;
}

/** Starts the sandbox as a child process, which ends by itself when this process does. */
export async function launchSandbox(options: LaunchOptions): Promise<LaunchedSandbox> {
  const setup = setupOf(options.scenario, options);
  const [program = process.execPath, ...args] = options.command;
  // Detached, so that Ctrl-C reaches the caller alone and it decides the order of shutdown.
  const child = spawn(program, args, {
    detached: true,
    env: options.env,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });

  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let lastId = 0;
  let failure: string | undefined;
  let stopping = false;

  child.on('message', (report: Report) => {
    if (report.type === 'progress') options.onProgress?.(report.line);
    else if (report.type === 'fatal') failure ??= report.error;
    else {
      if (report.error === undefined) waiting.get(report.id)?.resolve(report.result);
      else waiting.get(report.id)?.reject(new Error(report.error));
      waiting.delete(report.id);
    }
  });

  const exited = new Promise<{ error?: string }>((resolve) => {
    child.on('error', (error) => resolve({ error: `The sandbox could not be run: ${error.message}` }));
    child.on('close', (code, signal) => {
      const unexpected = `The sandbox ended unexpectedly (${signal ?? `exit code ${code}`}).`;
      resolve(stopping ? {} : { error: failure ?? unexpected });
    });
  });

  function call<C extends keyof Commands>(command: C, request: unknown): ReturnType<Commands[C]> {
    const reply = new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, { resolve, reject });
      // A message that cannot be sent means that the child is gone, which `exited` explains.
      child.send({ id, command, request } satisfies Call, () => undefined);
      void exited.then(({ error }) => reject(new Error(error ?? 'The sandbox has been stopped.')));
    });
    return reply as ReturnType<Commands[C]>;
  }

  async function stop(): Promise<void> {
    stopping = true;
    child.kill('SIGTERM');
    await exited;
  }

  try {
    const kubeconfigs = await call('start', { setup, crds: options.crds ?? [] });
    return { kubeconfigs, pid: child.pid, stop, exited, call };
  } catch (error) {
    await stop();
    throw error;
  }
}
