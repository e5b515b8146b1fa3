// Claims and PersistentVolumes as plain objects.
import type { Fields } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';

export const HOSTNAME = 'kubernetes.io/hostname';
export const CSI = { csi: { driver: 'disks.example.com', volumeHandle: 'disk-1' } };

/** A volume's node affinity. */
export const pinnedBy = (key: string, ...values: string[]): Fields => ({
  nodeAffinity: {
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values }] }] },
  },
});

export const localOn = (node: string): Fields => ({
  local: { path: '/mnt/disk' },
  ...pinnedBy(HOSTNAME, node),
});

/** A part of a pod's spec. */
export const mounting = (claimName: string): Fields => ({
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }],
});

function volumeObject(name: string, spec: Fields, phase: string): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: { capacity: { storage: '500Gi' }, accessModes: ['ReadWriteOnce'], ...spec },
    status: { phase },
  };
}

/** The claim `namespace/name`, and its volume of 500 GiB. */
export function boundVolume(claim: string, spec: Fields): KubeObject[] {
  const [namespace, name = ''] = claim.split('/');
  const volumeName = `pv-${name}`;
  const annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
  return [
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { namespace, name, uid: claim, annotations },
      spec: { volumeName },
      status: { phase: 'Bound' },
    },
    volumeObject(volumeName, { claimRef: { namespace, name, uid: claim }, ...spec }, 'Bound'),
  ];
}
