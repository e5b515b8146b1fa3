/** The kubelet's flags, up to Kubernetes 1.36, and how their text becomes a value. */
import { camelCase, mapValues } from 'es-toolkit';
import type { Path } from '@/lib/base/path';
import { BOOLEAN, DURATION, each, integer, KUBELET_CONFIGURATION, TEXT } from './schema';
import { entryType, type ValueType } from './value-type';

export interface KubeletFlag {
  type: ValueType;
  /** The setting that it beats. */
  setting?: Path;
}

/** The newest minor version of Kubernetes whose flags are all listed here. */
export const NEWEST_KNOWN_MINOR = 36;

/** Flags that are named as their setting is. */
const NAMESAKES = `address allowed-unsafe-sysctls cgroup-driver cgroup-root cluster-domain container-log-max-files
  container-log-max-size container-runtime-endpoint cpu-manager-policy cpu-manager-policy-options
  cpu-manager-reconcile-period enable-controller-attach-detach enable-debugging-handlers enable-server
  enforce-node-allocatable event-burst eviction-hard eviction-max-pod-grace-period eviction-minimum-reclaim
  eviction-pressure-transition-period eviction-soft eviction-soft-grace-period fail-swap-on feature-gates
  file-check-frequency hairpin-mode healthz-bind-address healthz-port http-check-frequency image-service-endpoint
  kernel-memcg-notification kube-reserved kube-reserved-cgroup kubelet-cgroups local-storage-capacity-isolation
  max-open-files max-pods memory-manager-policy node-status-max-images node-status-update-frequency oom-score-adj
  pods-per-core port protect-kernel-defaults qos-reserved read-only-port register-node registry-burst resolv-conf
  rotate-certificates runtime-request-timeout seccomp-default serialize-image-pulls streaming-connection-idle-timeout
  sync-frequency system-cgroups system-reserved system-reserved-cgroup tls-cert-file tls-cipher-suites tls-min-version
  tls-private-key-file topology-manager-policy topology-manager-policy-options topology-manager-scope volume-plugin-dir
  volume-stats-agg-period`;

const SETTINGS: Record<string, string> = {
  ...Object.fromEntries(NAMESAKES.split(/\s+/).map((flag) => [flag, camelCase(flag)])),
  'anonymous-auth': 'authentication.anonymous.enabled',
  'authentication-token-webhook': 'authentication.webhook.enabled',
  'authentication-token-webhook-cache-ttl': 'authentication.webhook.cacheTTL',
  'authorization-mode': 'authorization.mode',
  'authorization-webhook-cache-authorized-ttl': 'authorization.webhook.cacheAuthorizedTTL',
  'authorization-webhook-cache-unauthorized-ttl': 'authorization.webhook.cacheUnauthorizedTTL',
  'cgroups-per-qos': 'cgroupsPerQOS',
  'client-ca-file': 'authentication.x509.clientCAFile',
  'cluster-dns': 'clusterDNS',
  'contention-profiling': 'enableContentionProfiling',
  'cpu-cfs-quota': 'cpuCFSQuota',
  'cpu-cfs-quota-period': 'cpuCFSQuotaPeriod',
  'event-qps': 'eventRecordQPS',
  'fail-cgroupv1': 'failCgroupV1',
  'image-gc-high-threshold': 'imageGCHighThresholdPercent',
  'image-gc-low-threshold': 'imageGCLowThresholdPercent',
  'kube-api-burst': 'kubeAPIBurst',
  'kube-api-content-type': 'contentType',
  'kube-api-qps': 'kubeAPIQPS',
  'logging-format': 'logging.format',
  'make-iptables-util-chains': 'makeIPTablesUtilChains',
  'manifest-url': 'staticPodURL',
  'minimum-image-ttl-duration': 'imageMinimumGCAge',
  'pod-cidr': 'podCIDR',
  'pod-manifest-path': 'staticPodPath',
  'pod-max-pids': 'podPidsLimit',
  'provider-id': 'providerID',
  'registry-qps': 'registryPullQPS',
  'reserved-cpus': 'reservedSystemCPUs',
  'rotate-server-certificates': 'serverTLSBootstrap',
  runonce: 'runOnce',
  v: 'logging.verbosity',
};

/** Flags that no setting stands for, or that are spelt in a way of their own. */
const OTHERS: Record<string, ValueType> = {
  ...each(
    BOOLEAN,
    `enable-load-reader exit-on-lock-contention experimental-allocatable-ignore-eviction log-cadvisor-usage
    log-json-split-stream log-text-split-stream storage-driver-secure windows-service`,
  ),
  ...each(
    DURATION,
    `global-housekeeping-interval housekeeping-interval log-flush-frequency minimum-container-ttl-duration
    storage-driver-buffer-duration`,
  ),
  ...each(
    integer(),
    'application-metrics-count-limit maximum-dead-containers maximum-dead-containers-per-container',
  ),
  ...each(
    TEXT,
    `boot-id-file bootstrap-kubeconfig cert-dir cloud-provider config config-dir container-hints containerd
    containerd-namespace event-storage-age-limit event-storage-event-limit experimental-mounter-path hostname-override
    image-credential-provider-bin-dir image-credential-provider-config kubeconfig lock-file log-json-info-buffer-size
    log-text-info-buffer-size machine-id-file manifest-url-header node-ip register-with-taints reserved-memory root-dir
    runtime-cgroups storage-driver-db storage-driver-host storage-driver-password storage-driver-table
    storage-driver-user vmodule windows-priorityclass`,
  ),
  'node-labels': { type: 'map', item: TEXT },
};

/** Flags that kubelets once had, each with a minor version that is known to refuse it. */
export const REMOVED_FLAGS = new Map([
  ...`azure-container-registry-config cloud-config cni-bin-dir cni-conf-dir container-runtime dynamic-config-dir
    image-pull-progress-deadline iptables-drop-bit iptables-masquerade-bit keep-terminated-pod-volumes network-plugin
    register-schedulable`
    .split(/\s+/)
    .map((flag) => [flag, 34] as const),
  ['pod-infra-container-image', 35],
]);

function settingFlag(name: string): KubeletFlag {
  const setting = name.split('.');
  const type = setting.reduce<ValueType | undefined>(
    (parent, key) => parent && entryType(parent, key),
    KUBELET_CONFIGURATION,
  );
  if (!type) throw new Error(`The kubelet has no setting ${name}.`);
  return { type, setting };
}

export const KUBELET_FLAGS = new Map<string, KubeletFlag>(
  Object.entries({ ...mapValues(SETTINGS, settingFlag), ...mapValues(OTHERS, (type) => ({ type })) }),
);

/** What stands between a key and its value in a flag that holds a map. */
export function separatorOf(flag: string): string {
  return flag === 'eviction-hard' || flag === 'eviction-soft' ? '<' : '=';
}

/** Text that is not of the type comes back as it is. */
export function parseFlagValue(type: ValueType, text: string, separator = '='): unknown {
  const items = text.split(',').filter(Boolean);
  switch (type.type) {
    case 'boolean':
      return (
        /^(1|t|T|true|True|TRUE)$/.test(text) || (/^(0|f|F|false|False|FALSE)$/.test(text) ? false : text)
      );
    case 'integer':
      return /^[+-]?\d+$/.test(text) ? Number(text) : text;
    case 'list':
      return items;
    case 'map': {
      if (!items.every((item) => item.includes(separator))) return text;
      const pairs = items.map((item) => item.split(separator));
      return Object.fromEntries(
        pairs.map(([key = '', ...value]) => [
          key.trim(),
          parseFlagValue(type.item, value.join(separator).trim()),
        ]),
      );
    }
    default:
      return text;
  }
}
