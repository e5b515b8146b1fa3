import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// Each line lists the processes alive now. The input ends when the sandbox does, even by SIGKILL.
const CLEANUP_SCRIPT = `
while read -r line; do pids=$line; done
[ -z "$pids" ] || { kill -9 $pids; sleep 1; }
rm -rf "$1"`;

export interface Daemon {
  stop(): Promise<void>;
}

/** A temporary folder and the processes that work in it. Neither outlives this program. */
export class Workspace {
  readonly folder = mkdtempSync(join(tmpdir(), 'nodedeck-'));
  private readonly janitor = spawn('/bin/sh', ['-c', CLEANUP_SCRIPT, 'nodedeck-janitor', this.folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  /** Taken now, because a signal to every process at once may end the janitor first. */
  private readonly janitorExit = once(this.janitor, 'exit');
  private readonly running = new Set<ChildProcess>();
  private destroyed: Promise<void> | undefined;

  constructor(private readonly onCrash: (error: Error) => void) {
    // A janitor that has died takes no more briefings.
    this.janitor.stdin.on('error', () => undefined);
  }

  /** Starts a program that should run until it is stopped. */
  daemon(program: string, args: string[], logFile: string): Daemon {
    const child = this.spawn(program, args, logFile);
    let stopping = false;
    child.on('error', this.onCrash);
    child.on('exit', (code, signal) => {
      if (!stopping && !this.destroyed) this.onCrash(failureOf(program, code ?? signal, logFile));
    });
    return {
      stop: () => {
        stopping = true;
        return this.kill(child);
      },
    };
  }

  /** Runs a program to its end. */
  async run(program: string, args: string[]): Promise<void> {
    const logFile = join(this.folder, `${basename(program)}.log`);
    const child = this.spawn(program, args, logFile);
    await once(child, 'exit');
    if (child.exitCode !== 0) throw failureOf(program, child.exitCode ?? child.signalCode, logFile);
  }

  destroy(): Promise<void> {
    this.destroyed ??= Promise.all([...this.running].map((child) => this.kill(child))).then(async () => {
      this.janitor.stdin.end();
      await this.janitorExit;
      await rm(this.folder, { recursive: true, force: true });
    });
    return this.destroyed;
  }

  private spawn(program: string, args: string[], logFile: string): ChildProcess {
    if (this.destroyed) throw new Error('The sandbox is stopping.');
    const log = openSync(logFile, 'a');
    const child = spawn(program, args, { detached: true, stdio: ['ignore', log, log] });
    closeSync(log);
    if (child.pid === undefined) return child;
    this.running.add(child);
    this.briefJanitor();
    child.on('exit', () => {
      this.running.delete(child);
      this.briefJanitor();
    });
    return child;
  }

  private async kill(child: ChildProcess): Promise<void> {
    if (!this.running.has(child)) return;
    child.kill('SIGKILL');
    await once(child, 'exit');
  }

  private briefJanitor(): void {
    this.janitor.stdin.write(`${[...this.running].map((child) => child.pid).join(' ')}\n`);
  }
}

function failureOf(program: string, status: number | string | null, logFile: string): Error {
  const lastLine = readFileSync(logFile, 'utf8').trim().split('\n').at(-1) ?? '';
  return new Error(`${basename(program)} ended with ${status}. ${lastLine.slice(0, 300)}`.trim());
}
