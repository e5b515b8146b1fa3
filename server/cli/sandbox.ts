import path from 'node:path';
import type { Repository } from '@/lib/features/git/repository';
import { launchSandbox } from '@/sandbox/launch';

export interface Sandbox {
  /** Of the management cluster. The console finds the other through its Secret, as it would anywhere. */
  kubeconfig: string;
  repositories: Repository[];
  /** Rejects if the sandbox ends without being asked to. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

function quoted(file: string): string {
  return /^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", `'\\''`)}'`;
}

/** Starts the sandbox's bundle, which lies beside the CLI's, and tells how to reach it with kubectl. */
export async function startSandbox(announcement: string, scenario: string | undefined): Promise<Sandbox> {
  console.log(`${announcement} It has real API servers and simulated machines, and keeps nothing.`);
  const { kubeconfigs, exited, stop, call } = await launchSandbox({
    command: [process.execPath, path.join(import.meta.dirname, 'sandbox.js')],
    scenario,
    onProgress: (line) => console.log(`  ${line}`),
  });

  const { management, production } = kubeconfigs;
  console.log('\nkubectl works on the sandbox too:');
  console.log(`  kubectl --kubeconfig ${quoted(management)} get machinedeployments -A`);
  if (production) console.log(`  kubectl --kubeconfig ${quoted(production)} get nodes`);

  const git = await call('gitAccess', {});
  if (git)
    console.log(
      `\nThe groups are kept in ${git.url}. To merge there, sign in as ${git.user} with ${git.password}`,
    );

  const ended = exited.then(({ error }) => {
    if (error) throw new Error(error);
  });
  // The caller may be busy with its own start for a while before it waits for this.
  ended.catch(() => undefined);
  return {
    kubeconfig: management,
    repositories: git ? [{ forge: 'gitea', url: git.url, token: git.token }] : [],
    ended,
    stop,
  };
}
