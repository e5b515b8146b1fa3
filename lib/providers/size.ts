/** Sizes as people type them, and as providers store them. */
import { parseQuantity } from '@/lib/kube/quantity';
import type { SizeUnit } from './provider';

const BYTES = { B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };

export function sizeInBytes(stored: unknown, unit: SizeUnit): number | undefined {
  if (unit === 'quantity') return parseQuantity(stored);
  return typeof stored === 'number' ? stored * BYTES[unit] : undefined;
}
