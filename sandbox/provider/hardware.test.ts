import { expect, it } from 'vitest';
import { hardwareOf } from '@/sandbox/provider/hardware';

it.each([
  ['vSphere', { numCPUs: 8, memoryMiB: 4096, diskGiB: 30 }],
  ['oVirt', { cpu: { sockets: 2, cores: 2, threads: 2 }, memory: { sizemb: 4096 }, osdisksizegb: 30 }],
  ['Yandex Cloud', { resources: { cores: 8, memory: '4Gi' }, bootDisk: { size: 30 * 2 ** 30 } }],
  ['Basis', { cpu: 8, ram: 4096, bootDisk: 30 }],
])('reads the size of a machine of %s', (_provider, spec) => {
  expect(hardwareOf(spec)).toEqual({ cpus: 8, memoryMiB: 4096, diskGiB: 30, gpus: 0 });
});

it('has a size for a machine that gives none', () => {
  expect(hardwareOf({ flavor: 'm1.large' })).toEqual({ cpus: 4, memoryMiB: 16_384, diskGiB: 50, gpus: 0 });
});
