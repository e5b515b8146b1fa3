import { execFileSync } from 'node:child_process';

interface ProcessInfo {
  pid: number;
  parent: number;
  command: string;
}

/** Zombies are left out: they have ended, and only wait for someone to ask how. */
function runningProcesses(): ProcessInfo[] {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

export function descendantsOf(pid: number, all = runningProcesses()): ProcessInfo[] {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function stillRunning(processes: ProcessInfo[]): ProcessInfo[] {
  return runningProcesses().filter(({ pid }) => processes.some((earlier) => earlier.pid === pid));
}
