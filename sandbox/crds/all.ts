import { clusterCrd } from '@/sandbox/crds/cluster';
import { clusterClassCrd } from '@/sandbox/crds/cluster-class';
import type { ApiVersion, Crd } from '@/sandbox/crds/define';
import { drainRuleCrd } from '@/sandbox/crds/drain-rule';
import { healthCheckCrd } from '@/sandbox/crds/health-check';
import { kubeadmCrds } from '@/sandbox/crds/kubeadm';
import { machineCrds } from '@/sandbox/crds/machines';
import { shturvalCrds } from '@/sandbox/crds/shturval';
import { vsphereCrds } from '@/sandbox/crds/vsphere';

export function sandboxCrds(version: ApiVersion): Crd[] {
  return [
    clusterCrd(version),
    clusterClassCrd(version),
    healthCheckCrd(version),
    drainRuleCrd(version),
    ...machineCrds(version),
    ...kubeadmCrds(version),
    ...vsphereCrds(version),
    ...shturvalCrds(),
  ];
}
