/** What a sandbox holds. A scenario is a named choice of these. */
export interface Setup {
  /** The one version of Cluster API that is served. */
  apiVersion: 'v1beta1' | 'v1beta2';
  /** Cluster API's MachineTaintPropagation feature gate. */
  taintGate: boolean;
  /** Whether a ClusterClass describes the main cluster: `production`, or `management` when it is alone. */
  clusterClass: boolean;
  /** Whether the main cluster has a group for each way of being stuck. */
  incidents: boolean;
  /** Whether the main cluster has databases on local and zonal volumes. */
  stateful: boolean;
  /** Whether the Machine Config Operator runs, in every cluster. */
  openshift: boolean;
  /** Whether a Gitea holds the main cluster's groups, and a stand-in for Flux applies them. */
  gitops: boolean;
  /** `fleet` has four small clusters besides `management` and `production`. */
  clusters: 'both' | 'management' | 'fleet';
}

interface Scenario {
  description: string;
  setup: Partial<Setup>;
}

export const SCENARIOS: Record<string, Scenario> = {
  default: { description: 'a management cluster and a vSphere workload cluster', setup: {} },
  v1beta1: { description: 'the older API, as Cluster API 1.10 serves it', setup: { apiVersion: 'v1beta1' } },
  'no-taint-gate': {
    description: 'Cluster API with its taint feature gate off',
    setup: { taintGate: false },
  },
  clusterclass: {
    description: 'a workload cluster built from a ClusterClass',
    setup: { clusterClass: true },
  },
  incidents: { description: 'a group for each way of being stuck', setup: { incidents: true } },
  stateful: { description: 'Postgres on local volumes, and Kafka on zonal ones', setup: { stateful: true } },
  fleet: {
    description: 'six clusters with labels and two images, one of them from a ClusterClass',
    setup: { clusters: 'fleet' },
  },
  gitops: {
    description: 'node groups kept in Git; installs Gitea and kustomize from conda-forge',
    setup: { gitops: true },
  },
  openshift: {
    description: "OpenShift's Machine Config Operator, with one degraded node",
    setup: { openshift: true },
  },
};

export function setupOf(scenario = 'default', overrides: Partial<Setup> = {}): Setup {
  const name = scenario.trim().toLowerCase();
  if (!Object.hasOwn(SCENARIOS, name)) {
    throw new Error(
      `There is no scenario "${scenario}". Choose one of: ${Object.keys(SCENARIOS).join(', ')}.`,
    );
  }
  const chosen = SCENARIOS[name]?.setup;
  return {
    apiVersion: overrides.apiVersion ?? chosen?.apiVersion ?? 'v1beta2',
    taintGate: overrides.taintGate ?? chosen?.taintGate ?? true,
    clusterClass: overrides.clusterClass ?? chosen?.clusterClass ?? false,
    incidents: overrides.incidents ?? chosen?.incidents ?? false,
    stateful: overrides.stateful ?? chosen?.stateful ?? false,
    openshift: overrides.openshift ?? chosen?.openshift ?? false,
    gitops: overrides.gitops ?? chosen?.gitops ?? false,
    clusters: overrides.clusters ?? chosen?.clusters ?? 'both',
  };
}
