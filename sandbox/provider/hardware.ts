import { valueAt } from '@/sandbox/kube/json';
import { amountOf } from '@/sandbox/kube/quantity';
import type { Hardware } from '@/sandbox/kubelet/register';

/**
 * The size of a machine, from the paths of vSphere, oVirt, Yandex Cloud and Basis in that order.
 * A provider that knows sizes only by name gets a middling one.
 */
export function hardwareOf(spec: unknown): Hardware {
  const at = (path: string): number => Number(valueAt(spec, path));
  const bytes = (path: string): number => amountOf(valueAt(spec, path));
  const first = (...sizes: number[]): number => Math.ceil(sizes.find((size) => size > 0) ?? 0);
  const virtualCores = at('cpu.cores') * (at('cpu.sockets') || 1) * (at('cpu.threads') || 1);
  return {
    cpus: first(at('numCPUs'), virtualCores, at('resources.cores'), at('cores'), at('cpu'), 4),
    memoryMiB: first(
      at('memoryMiB'),
      at('memory.sizemb'),
      bytes('resources.memory') / 2 ** 20,
      ...['ram', 'memoryMib'].map(at),
      16_384,
    ),
    diskGiB: first(
      at('diskGiB'),
      at('osdisksizegb'),
      bytes('bootDisk.size') / 2 ** 30,
      at('bootDisk'),
      at('diskGib'),
      50,
    ),
    gpus: first((valueAt(spec, 'pciDevices') as unknown[] | undefined)?.length ?? 0, at('resources.gpus')),
  };
}
