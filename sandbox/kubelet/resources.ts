import { type JsonObject, valueAt } from '@/sandbox/kube/json';
import type { Labels } from '@/sandbox/kube/object';
import { amountOf } from '@/sandbox/kube/quantity';

/** What a kubelet with this configuration reports. It keeps no disk back, so that sizes read as they were given. */
export function resourcesUnder(
  hardware: Labels,
  config: JsonObject,
): { capacity: Labels; allocatable: Labels } {
  const capacity = { ...hardware, pods: String(config.maxPods ?? 110) };
  const left = (name: string): number =>
    ['systemReserved', 'kubeReserved'].reduce(
      (rest, reserve) => rest - amountOf(valueAt(config, `${reserve}.${name}`)),
      amountOf(hardware[name]),
    );
  const thresholds = (config.evictionHard ?? { 'memory.available': '100Mi' }) as JsonObject;
  const memory = left('memory') - amountOf(thresholds['memory.available'], amountOf(hardware.memory));
  return {
    capacity,
    allocatable: {
      ...capacity,
      cpu: `${Math.max(Math.round(left('cpu') * 1000), 0)}m`,
      memory: `${Math.max(Math.floor(memory / 1024), 0)}Ki`,
    },
  };
}
