/** The kubelet's settings that have a field of their own, by their place in a KubeletConfiguration. */
import { formatPath, valueAt, type Fields, type Path } from '@/lib/base/path';

export type Platform = 'kubeadm' | 'openshift';

export interface KubeletField {
  path: Path;
  label: string;
  unit: 'count' | 'percent' | 'cpu' | 'bytes' | 'threshold' | 'inodes';
  help: string;
  kubeadm: string | number;
  /** Where it differs from the kubelet's own default. */
  openshift?: string | number;
}

function reserves(
  key: string,
  label: string,
  use: string,
  openshift: (string | undefined)[] = [],
): KubeletField[] {
  const parts = [
    ['cpu', 'CPU', 'cpu'],
    ['memory', 'memory', 'bytes'],
    ['ephemeral-storage', 'disk', 'bytes'],
  ] as const;
  return parts.map(([resource, word, unit], index) => ({
    path: [key, resource],
    label: `${label} ${word}`,
    unit,
    help: `Pods cannot use this. It is kept for ${use}.`,
    kubeadm: 0,
    openshift: openshift[index],
  }));
}

function eviction(signal: string, kubeadm: string, what: string): KubeletField {
  const unit = signal.endsWith('inodesFree') ? 'inodes' : 'threshold';
  return {
    path: ['evictionHard', signal],
    label: signal,
    unit,
    help: `Evicts pods below this much ${what}.`,
    kubeadm,
  };
}

export const EVICTION_FIELDS = [
  eviction('memory.available', '100Mi', 'free memory'),
  eviction('nodefs.available', '10%', 'free disk'),
  eviction('imagefs.available', '15%', 'free image disk'),
  eviction('nodefs.inodesFree', '5%', 'of the inodes'),
  eviction('imagefs.inodesFree', '5%', 'of the image inodes'),
];

export const KUBELET_SECTIONS: Record<string, KubeletField[]> = {
  Pods: [
    {
      path: ['maxPods'],
      label: 'maxPods',
      unit: 'count',
      help: 'The most pods on a node.',
      kubeadm: 110,
      openshift: 250,
    },
    {
      path: ['podPidsLimit'],
      label: 'Pod PID limit',
      unit: 'count',
      help: 'The most processes that a pod may have. -1 means no limit.',
      kubeadm: -1,
      openshift: 4096,
    },
  ],
  Reserves: [
    ...reserves('systemReserved', 'System reserve', 'the OS', ['500m', '1Gi', '1Gi']),
    ...reserves('kubeReserved', 'Kube reserve', 'the kubelet and runtime'),
  ],
  'Hard eviction thresholds': EVICTION_FIELDS,
  'Images and logs': [
    {
      path: ['imageGCHighThresholdPercent'],
      label: 'Image collection starts at',
      unit: 'percent',
      help: 'Percent of the disk in use.',
      kubeadm: 85,
    },
    {
      path: ['imageGCLowThresholdPercent'],
      label: 'Image collection stops at',
      unit: 'percent',
      help: 'Percent of the disk in use.',
      kubeadm: 80,
    },
    {
      path: ['containerLogMaxSize'],
      label: 'Container log size',
      unit: 'bytes',
      help: 'A log is rotated at this size.',
      kubeadm: '10Mi',
      openshift: '50Mi',
    },
    {
      path: ['containerLogMaxFiles'],
      label: 'Container log files',
      unit: 'count',
      help: 'So many log files are kept for each container.',
      kubeadm: 5,
    },
  ],
};

export const KUBELET_FIELDS = Object.values(KUBELET_SECTIONS).flat();

export function fieldAt(path: Path): KubeletField | undefined {
  return KUBELET_FIELDS.find((field) => formatPath(field.path) === formatPath(path));
}

/** The kubelet drops the defaults of all eviction thresholds as soon as one is set. */
export function zeroesThresholds(config: Fields): boolean {
  return config.evictionHard !== undefined && config.mergeDefaultEvictionSettings !== true;
}

/** What holds for a field that `config` does not set. */
export function defaultOf(field: KubeletField, config: Fields, platform: Platform): string | number {
  return field.path[0] === 'evictionHard' && zeroesThresholds(config)
    ? 0
    : (field[platform] ?? field.kubeadm);
}

export function effectiveAt(config: Fields, path: Path, platform: Platform): unknown {
  const field = fieldAt(path);
  return valueAt(config, path) ?? (field && defaultOf(field, config, platform));
}
