/** The fields of a KubeletConfiguration (kubelet.config.k8s.io/v1beta1), up to Kubernetes 1.36. */
import { TAINT_EFFECTS } from '@/lib/kube/taints';
import type { ValueType } from './value-type';

const INT32_MAX = 2 ** 31 - 1;

export const BOOLEAN: ValueType = { type: 'boolean' };
export const TEXT: ValueType = { type: 'text' };
export const DURATION: ValueType = { type: 'duration' };
const ANY: ValueType = { type: 'any' };

export const integer = (least = -INT32_MAX - 1, most = INT32_MAX): ValueType => ({
  type: 'integer',
  least,
  most,
});
const choice = (...choices: string[]): ValueType => ({ type: 'choice', choices });
const list = (item: ValueType): ValueType => ({ type: 'list', item });
const map = (item: ValueType, keys?: string[]): ValueType => ({ type: 'map', item, keys });
const fields = (all: Record<string, ValueType>): ValueType => ({ type: 'fields', fields: all });

/** The same type for each of the names, which white space separates. */
export function each(type: ValueType, names: string): Record<string, ValueType> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, type]));
}

const SIGNALS = [
  'memory.available',
  'allocatableMemory.available',
  'pid.available',
  ...['nodefs', 'imagefs', 'containerfs'].flatMap((disk) => [`${disk}.available`, `${disk}.inodesFree`]),
];

export const KUBELET_CONFIGURATION = fields({
  ...each(
    BOOLEAN,
    `cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery
    failCgroupV1 failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
    mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault
    serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
  ),
  ...each(
    TEXT,
    `address apiVersion cgroupRoot clusterDomain containerRuntimeEndpoint contentType healthzBindAddress
    imageServiceEndpoint kind kubeReservedCgroup kubeletCgroups podCIDR podLogsDir providerID reservedSystemCPUs
    resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL systemCgroups systemReservedCgroup
    tlsCertFile tlsPrivateKeyFile volumePluginDir`,
  ),
  ...each(
    DURATION,
    `containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod evictionPressureTransitionPeriod
    fileCheckFrequency httpCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency
    nodeStatusUpdateFrequency runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods
    streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod`,
  ),
  ...each(
    integer(0),
    `eventBurst eventRecordQPS kubeAPIBurst kubeAPIQPS maxPods nodeLeaseDurationSeconds podsPerCore registryBurst
    registryPullQPS`,
  ),
  ...each(integer(0, 65_535), 'healthzPort port readOnlyPort'),
  ...each(integer(0, 100), 'imageGCHighThresholdPercent imageGCLowThresholdPercent'),
  ...each(integer(0, 31), 'iptablesDropBit iptablesMasqueradeBit'),
  ...each(integer(1), 'containerLogMaxWorkers maxParallelImagePulls'),
  ...each(list(TEXT), 'allowedUnsafeSysctls clusterDNS preloadedImagesVerificationAllowlist tlsCipherSuites'),
  ...each(map(TEXT), 'cpuManagerPolicyOptions qosReserved topologyManagerPolicyOptions'),
  ...each(map({ type: 'threshold' }, SIGNALS), 'evictionHard evictionMinimumReclaim evictionSoft'),
  ...each(
    map({ type: 'quantity' }, ['cpu', 'memory', 'ephemeral-storage', 'pid']),
    'kubeReserved systemReserved',
  ),
  authentication: fields({
    anonymous: fields({ enabled: BOOLEAN }),
    webhook: fields({ enabled: BOOLEAN, cacheTTL: DURATION }),
    x509: fields({ clientCAFile: TEXT }),
  }),
  authorization: fields({
    mode: choice('AlwaysAllow', 'Webhook'),
    webhook: fields(each(DURATION, 'cacheAuthorizedTTL cacheUnauthorizedTTL')),
  }),
  cgroupDriver: choice('cgroupfs', 'systemd'),
  configMapAndSecretChangeDetectionStrategy: choice('Get', 'Cache', 'Watch'),
  containerLogMaxFiles: integer(2),
  containerLogMaxSize: { type: 'quantity' },
  cpuManagerPolicy: choice('none', 'static'),
  crashLoopBackOff: fields({ maxContainerRestartPeriod: DURATION }),
  enforceNodeAllocatable: list(
    choice(
      'none',
      'pods',
      'system-reserved',
      'system-reserved-compressible',
      'kube-reserved',
      'kube-reserved-compressible',
    ),
  ),
  evictionMaxPodGracePeriod: integer(),
  evictionSoftGracePeriod: map(DURATION, SIGNALS),
  featureGates: map(BOOLEAN),
  hairpinMode: choice('promiscuous-bridge', 'hairpin-veth', 'none'),
  imagePullCredentialsVerificationPolicy: choice(
    'NeverVerify',
    'NeverVerifyPreloadedImages',
    'NeverVerifyAllowlistedImages',
    'AlwaysVerify',
  ),
  logging: fields({
    format: choice('text', 'json'),
    verbosity: integer(0),
    ...each(ANY, 'flushFrequency options vmodule'),
  }),
  maxOpenFiles: integer(0, Number.MAX_SAFE_INTEGER),
  memoryManagerPolicy: choice('None', 'Static', 'BestEffort'),
  memoryReservationPolicy: choice('None', 'TieredReservation'),
  memorySwap: fields({ swapBehavior: choice('NoSwap', 'LimitedSwap') }),
  memoryThrottlingFactor: { type: 'fraction' },
  nodeStatusMaxImages: integer(-1),
  oomScoreAdj: integer(-1000, 1000),
  podPidsLimit: integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
  registerWithTaints: list(fields({ key: TEXT, value: TEXT, effect: choice(...TAINT_EFFECTS) })),
  reservedMemory: list(fields({ numaNode: integer(0), limits: map(ANY) })),
  shutdownGracePeriodByPodPriority: list(fields(each(integer(), 'priority shutdownGracePeriodSeconds'))),
  staticPodURLHeader: map(list(TEXT)),
  tlsCurvePreferences: list(integer()),
  tlsMinVersion: choice('VersionTLS10', 'VersionTLS11', 'VersionTLS12', 'VersionTLS13'),
  topologyManagerPolicy: choice('none', 'best-effort', 'restricted', 'single-numa-node'),
  topologyManagerScope: choice('container', 'pod'),
  tracing: fields({ endpoint: TEXT, samplingRatePerMillion: integer(0, 1_000_000) }),
  userNamespaces: fields({ idsPerPod: integer(0, Number.MAX_SAFE_INTEGER) }),
});
