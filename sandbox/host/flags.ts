import { LOOPBACK } from '@/sandbox/host/ports';

export interface PortsAndFiles {
  ports: { etcd: number; etcdPeer: number; apiServer: number };
  files: Record<'ca' | 'cert' | 'key' | 'kubeconfig' | 'egress' | 'data', string>;
}

export const loopbackUrl = (port: number): string => `https://${LOOPBACK}:${port}`;

const flags = (values: Record<string, string | number | boolean>): string[] =>
  Object.entries(values).map(([name, value]) => `--${name}=${value}`);

export function etcdFlags({ ports, files }: PortsAndFiles): string[] {
  // Loopback is open to every user of the machine, so etcd too asks for a certificate.
  const tls = (prefix: string): Record<string, string | boolean> => ({
    [`${prefix}cert-file`]: files.cert,
    [`${prefix}key-file`]: files.key,
    [`${prefix}trusted-ca-file`]: files.ca,
    [`${prefix}client-cert-auth`]: true,
  });
  return flags({
    'data-dir': files.data,
    'listen-client-urls': loopbackUrl(ports.etcd),
    'advertise-client-urls': loopbackUrl(ports.etcd),
    'listen-peer-urls': loopbackUrl(ports.etcdPeer),
    'initial-advertise-peer-urls': loopbackUrl(ports.etcdPeer),
    'initial-cluster': `default=${loopbackUrl(ports.etcdPeer)}`,
    'unsafe-no-fsync': true,
    'quota-backend-bytes': 8 * 2 ** 30,
    ...tls(''),
    ...tls('peer-'),
  });
}

export function apiServerFlags({ ports, files }: PortsAndFiles): string[] {
  return flags({
    'etcd-servers': loopbackUrl(ports.etcd),
    'etcd-cafile': files.ca,
    'etcd-certfile': files.cert,
    'etcd-keyfile': files.key,
    'bind-address': LOOPBACK,
    'advertise-address': LOOPBACK,
    'secure-port': ports.apiServer,
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': files.cert,
    'tls-private-key-file': files.key,
    'client-ca-file': files.ca,
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': files.key,
    'service-account-signing-key-file': files.key,
    'service-cluster-ip-range': '10.96.0.0/16',
    'disable-admission-plugins': 'ServiceAccount',
    'egress-selector-config-file': files.egress,
    'kubelet-preferred-address-types': 'InternalIP,Hostname',
    'allow-privileged': true,
    profiling: false,
    // It has one tenant, so this would only cost processor time.
    'enable-priority-and-fairness': false,
  });
}

export function schedulerFlags({ files }: PortsAndFiles): string[] {
  return flags({
    kubeconfig: files.kubeconfig,
    'leader-elect': false,
    'secure-port': 0,
    'kube-api-qps': 200,
  });
}

const CONTROLLERS = [
  'deployment',
  'replicaset',
  'daemonset',
  'statefulset',
  'job',
  'disruption',
  'garbage-collector',
  'namespace',
  'taint-eviction',
  'node-lifecycle',
  'pod-garbage-collector',
  'clusterrole-aggregation',
  'persistentvolume-binder',
  'persistentvolume-attach-detach',
  'persistentvolume-protection',
  'persistentvolumeclaim-protection',
  'ephemeral-volume',
];

export function controllerManagerFlags(layout: PortsAndFiles): string[] {
  return [
    ...schedulerFlags(layout),
    ...flags({
      controllers: CONTROLLERS.map((name) => `${name}-controller`).join(','),
      // Simulated nodes send no heartbeats, so ten years of silence are forgiven.
      'node-monitor-grace-period': '87600h',
      'node-startup-grace-period': '87600h',
    }),
  ];
}

/** Sends all that the API server addresses to a node or a pod to the simulated kubelet instead. */
export function egressConfiguration({ files }: PortsAndFiles, kubeletPort: number): object {
  const tlsConfig = { caBundle: files.ca, clientCert: files.cert, clientKey: files.key };
  const transport = { tcp: { url: loopbackUrl(kubeletPort), tlsConfig } };
  return {
    apiVersion: 'apiserver.k8s.io/v1beta1',
    kind: 'EgressSelectorConfiguration',
    egressSelections: [{ name: 'cluster', connection: { proxyProtocol: 'HTTPConnect', transport } }],
  };
}
