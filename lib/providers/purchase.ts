/** How a group buys its machines: as spot or not, of how many types, in how many zones. */
import type { KubeObject } from '@/lib/kube/object';
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';
import { summariseTemplate } from './summary';

/** What is left out is not set, or does not exist at this provider. */
export interface Purchase {
  spotPercent?: number;
  instanceTypes?: number;
  zones?: number;
  maxNodes?: number;
}

/** The providers that have spot machines, by the start of their kinds. */
const IS_SPOT: Record<string, (machine: unknown) => boolean> = {
  AWS: (machine) => !!valueAt(machine, ['spotMarketOptions']) || stringAt(machine, ['marketType']) === 'Spot',
  Azure: (machine) => !!valueAt(machine, ['spotVMOptions']),
  GCP: (machine) =>
    valueAt(machine, ['preemptible']) === true || stringAt(machine, ['provisioningModel']) === 'Spot',
};

function spotPercentOf(kind: string, machine: unknown): number | undefined {
  const isSpot = Object.entries(IS_SPOT).find(([prefix]) => kind.startsWith(prefix))?.[1];
  return isSpot && (isSpot(machine) ? 100 : 0);
}

/** At the pool's full size, since its base is on demand whatever the percentage says. */
function mixedSpotPercent(distribution: unknown, maxNodes: number | undefined): number {
  const base = numberAt(distribution, ['onDemandBaseCapacity']) ?? 0;
  const above = 100 - (numberAt(distribution, ['onDemandPercentageAboveBaseCapacity']) ?? 100);
  return maxNodes ? Math.round((above * Math.max(maxNodes - base, 0)) / maxNodes) : above;
}

function poolPurchase({ kind, spec }: KubeObject): Purchase {
  const machine = valueAt(spec, ['awsLaunchTemplate']) ?? valueAt(spec, ['template']) ?? spec;
  const mix = valueAt(spec, ['mixedInstancesPolicy']);
  const maxNodes = numberAt(spec, ['maxSize']);
  const named = stringAt(machine, ['instanceType']) ?? stringAt(machine, ['vmSize']);
  return {
    maxNodes,
    spotPercent: mix
      ? mixedSpotPercent(valueAt(mix, ['instancesDistribution']), maxNodes)
      : spotPercentOf(kind, machine),
    instanceTypes: listAt(mix, ['overrides']).length || (named ? 1 : undefined),
    zones: listAt(spec, ['availabilityZones']).length || undefined,
  };
}

/** From a machine template, or from the provider's object behind a MachinePool. */
export function purchaseOf(infrastructure: KubeObject): Purchase {
  if (!infrastructure.kind.endsWith('Template')) return poolPurchase(infrastructure);
  return {
    spotPercent: spotPercentOf(infrastructure.kind, valueAt(infrastructure, ['spec', 'template', 'spec'])),
    instanceTypes: summariseTemplate(infrastructure).sizeName ? 1 : undefined,
  };
}
