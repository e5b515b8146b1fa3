// Kubelet settings and flags as operators type them, each with the value that the kubelet should end up with.
import fc from 'fast-check';
import { withValue } from '@/lib/base/path';
import { KUBELET_FIELDS } from '@/lib/capi/kubelet/fields';
import { withFlags, withPatch } from './bootstrap';

const SIZES = [
  ['512Mi', '512Mi'],
  ['1 GB', '1Gi'],
  [' 1,5gib ', '1.5Gi'],
  ['200m', '200Mi'],
];

/** By the unit of a field: the text, and its meaning. */
const FIELD_TEXTS = {
  count: [
    ['50', 50],
    [' 4096\u00A0', 4096],
    ['2', 2],
    ['-1', -1],
  ],
  percent: [
    ['70', 70],
    ['82 %', 82],
    ['84%', 84],
    ['0', 0],
  ],
  cpu: [
    ['500m', '500m'],
    ['0,5', '0.5'],
    ['2 cores', '2'],
  ],
  bytes: SIZES,
  threshold: [...SIZES, ['7%', '7%'], ['2,5 %', '2.5%']],
  inodes: [
    ['4%', '4%'],
    ['100000', '100000'],
  ],
};

/** Lines of Other kubelet settings. */
const LINES = [
  ['serializeImagePulls: no', { serializeImagePulls: false }],
  ['serializeImagePulls: "true"', { serializeImagePulls: true }],
  ['maxParallelImagePulls: 4', { maxParallelImagePulls: 4 }],
  ['registryPullQPS: "20"', { registryPullQPS: 20 }],
  ['failSwapOn: False', { failSwapOn: false }],
  ['shutdownGracePeriod: 45s', { shutdownGracePeriod: '45s' }],
  ['shutdownGracePeriodCriticalPods: 10s', { shutdownGracePeriodCriticalPods: '10s' }],
  ['imageMaximumGCAge: 168h', { imageMaximumGCAge: '168h0m0s' }],
  ['topologyManagerPolicy: best-effort', { topologyManagerPolicy: 'best-effort' }],
  ['reservedSystemCPUs: 0', { reservedSystemCPUs: '0' }],
  ['clusterDNS: [169.254.20.10]', { clusterDNS: ['169.254.20.10'] }],
  ['allowedUnsafeSysctls:\n  - net.core.somaxconn', { allowedUnsafeSysctls: ['net.core.somaxconn'] }],
  ['providerID: "on"', { providerID: 'on' }],
  ['clusterDomain: "1e3"', { clusterDomain: '1e3' }],
  ['memorySwap: {swapBehavior: LimitedSwap}', { memorySwap: { swapBehavior: 'LimitedSwap' } }],
  [
    'featureGates: {RotateKubeletServerCertificate: yes}',
    { featureGates: { RotateKubeletServerCertificate: true } },
  ],
];

/** A row of the flags, then the flag and value that the kubelet reports. */
const FLAG_ROWS = [
  ['node-labels', 'a=b, c=d', 'node-labels', 'a=b,c=d'],
  ['--node-labels=node.kubernetes.io/pool = a', '', 'node-labels', 'node.kubernetes.io/pool=a'],
  ['node-labels', '"topology.kubernetes.io/zone=a"', 'node-labels', 'topology.kubernetes.io/zone=a'],
  ['--rotate-server-certificates', '', 'rotate-server-certificates', 'true'],
  ['protect-kernel-defaults', 'Yes', 'protect-kernel-defaults', 'true'],
  ['—cloud-provider external', '', 'cloud-provider', 'external'],
  ['register-with-taints', 'gpu=a100 : NoSchedule', 'register-with-taints', 'gpu=a100:NoSchedule'],
  ['event-qps', ' 20 ', 'event-qps', '20'],
  ['runtime-request-timeout', '5m', 'runtime-request-timeout', '5m0s'],
];

/** The same settings may stand in the template already, as flags, which beat any patch, or in a patch of its own. */
const TEMPLATES = [
  {},
  withFlags({
    'max-pods': '30',
    'system-reserved': 'cpu=100m,memory=100Mi',
    'eviction-hard': 'memory.available<300Mi',
  }),
  withPatch('maxPods: 30\nkubeReserved:\n  cpu: 100m\nevictionHard:\n  nodefs.available: 12%\n'),
  withPatch('{"podPidsLimit": 100, "containerLogMaxFiles": 3}', 'kubeletconfiguration+strategic.json'),
];

const someOf = (items, selector) => fc.uniqueArray(fc.constantFrom(...items), { selector, maxLength: 4 });
const FIELD_CASES = KUBELET_FIELDS.flatMap((field) =>
  FIELD_TEXTS[field.unit].map(([text, value]) => ({ field, text, value })),
);

export const typedKubelet = fc
  .tuple(
    someOf(FIELD_CASES, ({ field }) => field.label),
    someOf(LINES, ([, meaning]) => Object.keys(meaning)[0]),
    someOf(FLAG_ROWS, ([, , flag]) => flag),
    fc.constantFrom(...TEMPLATES),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([fields, lines, rows, template, lineEnd]) => ({
    template,
    typed: {
      kubelet: {
        ...Object.fromEntries(fields.map(({ field, text }) => [field.label, text])),
        rest: lines.map(([line]) => line).join(lineEnd),
      },
      kubeletFlags: rows.map(([key, value]) => ({ key, value })),
    },
    settings: fields.reduce(
      (all, { field, value }) => withValue(all, field.path, value),
      Object.assign({}, ...lines.map(([, meaning]) => meaning)),
    ),
    flags: Object.fromEntries(rows.map(([, , flag, value]) => [flag, value])),
  }));
