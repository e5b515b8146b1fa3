// The sandbox program. launch.ts starts it and talks to it over Node's IPC channel.
import { startGitOps } from '@/sandbox/gitops/seed';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { Workspace } from '@/sandbox/host/workspace';
import { messageOf } from '@/sandbox/log';
import type { Call, ClusterName, Commands, GitAccess, Report } from '@/sandbox/protocol';
import { SHAPES } from '@/sandbox/seed/shapes';
import { startSandbox } from '@/sandbox/start';

if (!process.send) {
  console.error('This program is started by Nodedeck. Run: nodedeck --sandbox');
  process.exit(2);
}

const workspace = new Workspace(fail);
let planes: ControlPlane[] = [];
let git: GitAccess | undefined;

function report(message: Report): void {
  process.send?.(message, () => undefined);
}

function stop(exitCode: number): void {
  // Every watch is about to break, which is no news.
  delete process.env.NODEDECK_SANDBOX_DEBUG;
  void workspace.destroy().finally(() => process.exit(exitCode));
}

function fail(error: unknown): void {
  report({ type: 'fatal', error: `The sandbox failed: ${messageOf(error)}` });
  stop(1);
}

function plane(name: ClusterName): ControlPlane {
  const found = planes.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`This sandbox has no cluster ${name}.`);
  return found;
}

const commands: Commands = {
  async start({ setup, crds }) {
    const onProgress = (line: string): void => report({ type: 'progress', line });
    planes = await startSandbox(workspace, setup, crds, onProgress);
    if (setup.gitops)
      git = await startGitOps(
        workspace,
        plane('management').client,
        SHAPES[planes.at(-1)?.name ?? 'management'],
        onProgress,
      );
    const paths = Object.fromEntries(planes.map(({ name, kubeconfigPath }) => [name, kubeconfigPath]));
    return { ...paths, management: plane('management').kubeconfigPath };
  },
  gitAccess: () => Promise.resolve(git),
  stopApiServer: ({ cluster }) => plane(cluster).stopApiServer(),
  startApiServer: ({ cluster }) => plane(cluster).startApiServer(),
  restartEtcd: ({ cluster }) => plane(cluster).restartEtcd(),
  issueCertificate: ({ cluster, user, groups }) => plane(cluster).authority.issueClient(user, groups),
};

process.on('message', async ({ id, command, request }: Call) => {
  try {
    report({ type: 'reply', id, result: await commands[command](request as never) });
  } catch (error) {
    report({ type: 'reply', id, error: messageOf(error) });
  }
});
process.on('uncaughtException', fail);
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, () => stop(0));
// The parent may have died while this module was loading.
if (!process.connected) stop(0);
