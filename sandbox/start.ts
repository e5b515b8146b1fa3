import { locateBinaries } from '@/sandbox/binaries/locate';
import { OFFICIAL_SITES } from '@/sandbox/binaries/releases';
import { sandboxCrds } from '@/sandbox/crds/all';
import type { Crd } from '@/sandbox/crds/define';
import { installCrds } from '@/sandbox/crds/install';
import { type ControlPlane, startControlPlane } from '@/sandbox/host/control-plane';
import type { Workspace } from '@/sandbox/host/workspace';
import { openshiftCrds } from '@/sandbox/openshift/crds';
import { FLEET, type ClusterName } from '@/sandbox/protocol';
import { findBubblewrap } from '@/sandbox/real/confine';
import { FOLDER_VARIABLE, type ManagerRelease, readFolder } from '@/sandbox/real/folder';
import { prepareManagers } from '@/sandbox/real/managers';
import type { Setup } from '@/sandbox/scenarios';
import { simulate } from '@/sandbox/simulate';

/** The last is the main cluster, which gets what a scenario adds. */
const WORKLOAD_CLUSTERS: Record<Setup['clusters'], ClusterName[]> = {
  management: [],
  both: ['production'],
  fleet: [...FLEET, 'production'],
};

/** Cluster API's own programs, if the user has brought them. */
function realClusterApi({ apiVersion }: Setup): ManagerRelease[] | undefined {
  const folder = process.env[FOLDER_VARIABLE];
  if (!folder) return undefined;
  if (apiVersion !== 'v1beta2')
    throw new Error(`The scenario ${apiVersion} is only simulated. Unset ${FOLDER_VARIABLE}.`);
  const parts = readFolder(folder);
  findBubblewrap();
  return parts;
}

export async function startSandbox(
  workspace: Workspace,
  setup: Setup,
  replacementCrds: Crd[],
  onProgress: (line: string) => void,
): Promise<ControlPlane[]> {
  const { env, platform, arch } = process;
  const parts = realClusterApi(setup);
  const run = workspace.run.bind(workspace);
  const binaries = await locateBinaries({ env, platform, arch, sites: OFFICIAL_SITES, run, onProgress });

  onProgress('Starting Kubernetes');
  const planes = await Promise.all([
    startControlPlane('management', workspace, binaries),
    ...WORKLOAD_CLUSTERS[setup.clusters].map((name) => startControlPlane(name, workspace, binaries)),
  ]);
  const [management] = planes;

  onProgress(`Installing Cluster API ${setup.apiVersion}${parts ? ', with its own managers' : ''}`);
  const managers = parts && (await prepareManagers(parts, { workspace, planes, taintGate: setup.taintGate }));
  const everywhere = setup.openshift ? openshiftCrds() : [];
  const crds = new Map(
    [...sandboxCrds(setup.apiVersion), ...everywhere, ...replacementCrds, ...(managers?.crds ?? [])].map(
      (crd) => [crd.metadata.name, crd],
    ),
  );
  await Promise.all(
    planes.map((plane) => installCrds(plane.client, plane === management ? [...crds.values()] : everywhere)),
  );
  for (const plane of planes) plane.startControllers();
  await managers?.start();

  onProgress('Bringing up machines and workloads');
  await simulate(planes, setup, managers ? 'real' : 'simulated');
  return planes;
}
