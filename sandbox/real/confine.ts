// A manager's webhook server listens on every interface, and no flag changes that. So it runs in a network
// namespace that has only loopback, and Unix sockets carry the ports that it needs in and out.
import { basename, delimiter, join } from 'node:path';
import { findExecutable } from '@/sandbox/binaries/programs';
import { LOOPBACK } from '@/sandbox/host/ports';
import type { Workspace } from '@/sandbox/host/workspace';

const RELAY = `
const [routes, program, ...args] = process.argv.slice(1);
for (const [from, to] of JSON.parse(routes)) {
  net.createServer({ noDelay: true }, (socket) => {
    stream.pipeline(socket, net.connect({ ...to, noDelay: true }), socket, () => {});
  }).listen(from);
}
if (program) child_process.spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));`;

export interface Confined {
  program: string;
  args: string[];
  env?: Record<string, string>;
  /** Its own ports, which appear on this machine's loopback. */
  serves: number[];
  /** The ports on this machine's loopback that it may call. */
  calls: number[];
}

export function findBubblewrap(): string {
  const found = findExecutable('bwrap', process.env.PATH?.split(delimiter) ?? []);
  if (found) return found;
  throw new Error("Cluster API's managers need bwrap, which keeps them off the network. Install bubblewrap.");
}

export function runConfined(
  workspace: Workspace,
  { program, args, env = {}, serves, calls }: Confined,
): void {
  const name = basename(program);
  const tcp = (port: number): object => ({ host: LOOPBACK, port });
  const unix = (port: number): object => ({ path: join(workspace.folder, `${name}-${port}.socket`) });
  const relay = (tcpToUnix: number[], unixToTcp: number[]): string[] => [
    '--eval',
    RELAY,
    '--',
    JSON.stringify([
      ...tcpToUnix.map((port) => [tcp(port), unix(port)]),
      ...unixToTcp.map((port) => [unix(port), tcp(port)]),
    ]),
  ];
  const log = join(workspace.folder, `${name}.log`);
  const isolation = ['--dev-bind', '/', '/', '--unshare-net', '--unshare-pid', '--die-with-parent'];
  const variables = Object.entries(env).flatMap((variable) => ['--setenv', ...variable]);
  workspace.daemon(process.execPath, relay(serves, calls), log);
  workspace.daemon(
    findBubblewrap(),
    [...isolation, ...variables, process.execPath, ...relay(calls, serves), program, ...args],
    log,
  );
}
