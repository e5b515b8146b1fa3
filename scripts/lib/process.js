import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import { endWithParent } from '../../bin/end-with-parent.js';

export const root = path.resolve(import.meta.dirname, '../..');

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export function onPath(name) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.map((folder) => path.resolve(folder, name)).find((file) => existsSync(file));
}

/**
 * Runs a script's body, which ends with its parent and fails with one line.
 * @param {() => Promise<void>} body
 */
export async function script(body) {
  endWithParent();
  try {
    await body();
  } catch (error) {
    console.error(`nodedeck: ${error.message}`);
    process.exit(1);
  }
}

/**
 * Runs a program in the repository's root, shows its output, and takes it along if this process is stopped.
 * @param {string} command
 * @param {string[]} args
 * @param {{ cwd?: string, env?: Record<string, string> }} options
 */
export async function run(command, args, { cwd = root, env = {} } = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  // The test runners clean up after themselves on SIGINT only.
  const interrupt = () => child.kill('SIGINT');
  const exit = (signal) => process.exit(128 + constants.signals[signal]);
  process.on('exit', interrupt);
  for (const signal of STOP_SIGNALS) process.on(signal, exit);
  try {
    const [code, signal] = await once(child, 'exit');
    if (code !== 0) {
      const line = [command, ...args].map((word) => (path.isAbsolute(word) ? path.basename(word) : word));
      throw new Error(`\`${line.join(' ')}\` failed (${signal ?? `exit code ${code}`}).`);
    }
  } finally {
    process.off('exit', interrupt);
    for (const signal of STOP_SIGNALS) process.off(signal, exit);
  }
}

/** Runs the npm that started this script, or else the one on PATH. */
export function npm(args, options) {
  const cli = process.env.npm_execpath;
  return cli?.endsWith('npm-cli.js')
    ? run(process.execPath, [cli, ...args], options)
    : run('npm', args, options);
}

/** Runs a command of an installed package. */
export function tool(name, args, options) {
  return run(path.join(root, 'node_modules/.bin', name), args, options);
}
