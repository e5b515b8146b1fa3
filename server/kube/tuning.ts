/** Deadlines and intervals. Tests shorten them. */
export interface Tuning {
  connectMs: number;
  /** How long an API server may stay silent on an ordinary request. */
  requestMs: number;
  execPluginMs: number;
  /** The least time between two attempts to get better credentials. */
  renewMs: number;
  /** How long discovery's answers count as fresh. */
  discoveryMs: number;
  /** The API server ends each watch after this long, which proves that a quiet connection is alive. */
  watchSeconds: number;
  watchGraceMs: number;
  /** The longest pause between two attempts to list and watch. */
  retryMs: number;
  /** How often a watch looks for new rights and a newer version of its kind. */
  recheckMs: number;
  idleMs: number;
  /** How long changes are gathered before browsers are told. */
  signalMs: number;
  /** How long an access review counts. With the pages' own refresh, a revoked right shows within 30 s. */
  rightsMs: number;
  /** How many workload clusters may have a store at once. */
  openClusters: number;
  /** Larger pages outlive V8's young generation, and then cost more in collection than they save in requests. */
  pageSize: number;
  serviceAccountDirectory: string;
}

export const DEFAULT_TUNING: Tuning = {
  connectMs: 10_000,
  requestMs: 35_000,
  execPluginMs: 120_000,
  renewMs: 2_000,
  discoveryMs: 5_000,
  watchSeconds: 20,
  watchGraceMs: 10_000,
  retryMs: 5_000,
  recheckMs: 10_000,
  idleMs: 600_000,
  signalMs: 150,
  rightsMs: 16_000,
  openClusters: 32,
  pageSize: 200,
  serviceAccountDirectory: '/var/run/secrets/kubernetes.io/serviceaccount',
};
