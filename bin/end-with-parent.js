import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const POLL_MS = 500;

/**
 * @param {number} pid
 * @returns {{ name: string, parent: string } | undefined}
 */
function describeProcess(pid) {
  try {
    if (process.platform === 'linux') {
      const [, name, parent] = /\((.*)\) \S (\d+)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      return { name, parent };
    }
    const { stdout } = spawnSync('ps', ['-o', 'ppid=', '-o', 'comm=', '-p', String(pid)], {
      encoding: 'utf8',
    });
    const [, parent, name] = /(\d+) (.*)/.exec(stdout);
    return { name, parent };
  } catch {
    return undefined;
  }
}

/**
 * Sends this process SIGTERM when the one that started it is gone. A parent that gets SIGKILL cannot pass
 * anything on, but its children get a new parent.
 */
export function endWithParent() {
  const parent = process.ppid;
  // npm and npx start us through a shell, which outlives them.
  const shell = process.env.npm_lifecycle_event ? describeProcess(parent) : undefined;
  const npm = /\b(ba|da|z)?sh$/.test(shell?.name ?? '') ? shell.parent : undefined;
  const npmIsGone = () => npm !== undefined && (describeProcess(parent)?.parent ?? npm) !== npm;

  const timer = setInterval(() => {
    if (process.ppid === parent && !npmIsGone()) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, POLL_MS);
  timer.unref();
}
