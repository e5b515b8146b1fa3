// Runs a subcommand inside the test's process, which needs no build.
import { Readable } from 'node:stream';
import { runCommandLine } from '@/server/cli/main';

interface Options {
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
}

export async function nodedeck(args: string[], { stdin = '', env = {} }: Options = {}) {
  const output = { stdout: '', stderr: '' };
  const terminal = {
    stdin: Readable.from([Buffer.from(stdin)]),
    print: async (text: string) => void (output.stdout += text),
    warn: async (text: string) => void (output.stderr += text),
  };
  // Whoever runs the tests may have a kubeconfig of their own.
  const code = await runCommandLine(args, { HOME: '/nonexistent', ...env }, terminal);
  return { code, ...output };
}
