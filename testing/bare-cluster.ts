import { locateBinaries } from '@/sandbox/binaries/locate';
import { OFFICIAL_SITES } from '@/sandbox/binaries/releases';
import { startControlPlane } from '@/sandbox/host/control-plane';
import { Workspace } from '@/sandbox/host/workspace';

/** An empty API server without controllers, in which many objects cost little. `dataFolder` keeps etcd's data. */
export async function startBareCluster(dataFolder?: string) {
  const workspace = new Workspace((error) => {
    throw error;
  });
  const { env, platform, arch } = process;
  const run = workspace.run.bind(workspace);
  const binaries = await locateBinaries({
    env,
    platform,
    arch,
    sites: OFFICIAL_SITES,
    run,
    onProgress: console.log,
  });
  const plane = await startControlPlane('management', workspace, binaries, dataFolder);
  return { ...plane, workspace, stop: () => workspace.destroy() };
}
