/** The system reserve that OpenShift 4.21 works out on a node when it boots. */
import type { Fields } from '@/lib/base/path';
import type { Resources } from '@/lib/kube/requests';

const GIB = 2 ** 30;

/** 1 GiB, 6% of what lies between 8 and 128 GiB, and 2% of the rest. */
function reservedGiB(total: number): number {
  // Its script counts the last two parts from 120 GiB, but only on a machine that has more than 128.
  return total <= 128 ? 1 + 0.06 * Math.max(total - 8, 0) : 7.72 + 0.02 * (total - 120);
}

export function automaticReserve({ cpu = 1, memory = 0 }: Resources): Fields {
  return {
    cpu: Math.max(0.06 + 0.012 * (cpu - 1), 0.5).toFixed(2),
    memory: `${Math.round(reservedGiB(Math.floor(memory / GIB)))}Gi`,
  };
}
