import { groupsOf } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import type { GroupSettings } from '@/lib/capi/settings/values';

const apiVersion = 'cluster.x-k8s.io/v1beta2';
const cluster = { apiVersion, kind: 'Cluster', metadata: { name: 'prod' } };
const objects = [
  { apiVersion, kind: 'MachineDeployment', metadata: { name: 'web' }, spec: { clusterName: 'prod' } },
];
const BLANK = readSettings({ group: groupsOf(cluster, objects)[0], objects });

/** The settings of a worker group that sets nothing but these. */
export const settingsWith = (values: Partial<GroupSettings> = {}): GroupSettings => ({ ...BLANK, ...values });
