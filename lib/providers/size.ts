/** Sizes as people type them, and as providers store them. */
import { formatBytes, parseQuantity } from '@/lib/kube/quantity';
import { readNumber, type Reading } from '@/lib/base/reading';
import type { Codec } from './form/codec';
import type { SizeUnit } from './provider';

const BYTES = { MiB: 2 ** 20, GiB: 2 ** 30 };
/** Hypervisors write GB and mean GiB, and so do the people who use them: every prefix is binary here. */
const PREFIXES = ['', 'k', 'm', 'g', 't'];
const TYPED_SIZE = /^([\d.,\s]+)(?:([kmgt])i?b?|(b))?$/;

export function sizeInBytes(stored: unknown, unit: SizeUnit): number | undefined {
  if (unit === 'quantity') return parseQuantity(stored);
  return typeof stored === 'number' ? stored * BYTES[unit] : undefined;
}

function formatSize(stored: unknown, unit: SizeUnit): string {
  const bytes = sizeInBytes(stored, unit);
  if (bytes === undefined) return String(stored ?? '');
  if (bytes % (BYTES.GiB / 4) === 0) return String(bytes / BYTES.GiB);
  // Exact, not pretty: Kubernetes reads 20G as 20000000000 bytes, which is not what typing 20G means.
  return bytes % BYTES.MiB === 0 ? `${bytes / BYTES.MiB} MiB` : `${bytes} B`;
}

function parseSize(text: string, unit: SizeUnit): Reading {
  const [, digits, prefix, inBytes] = TYPED_SIZE.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) return { problem: 'Enter a size such as 16, 16Gi or 512 MB.' };
  const amount = readNumber(digits);
  if ('problem' in amount) return amount;
  const bytes = amount.value * 1024 ** PREFIXES.indexOf(inBytes ? '' : (prefix ?? 'g'));
  if (bytes === 0) return { problem: 'Enter a size above zero.' };
  if (bytes > Number.MAX_SAFE_INTEGER) return { problem: 'No machine is this large. Check the unit.' };
  const step = unit === 'GiB' ? 'GiB' : 'MiB';
  const steps = bytes / BYTES[step];
  if (!Number.isInteger(steps))
    return { problem: `Must be a whole number of ${step}, such as ${Math.ceil(steps)} ${step}.` };
  if (unit !== 'quantity') return { value: steps };
  // Always with a suffix, because a bare quantity is bytes.
  return { value: bytes % BYTES.GiB === 0 ? `${bytes / BYTES.GiB}Gi` : `${steps}Mi` };
}

/** A size field shows GiB, whatever the provider stores. */
export function sizeCodec(unit: SizeUnit): Codec {
  return { format: (stored) => formatSize(stored, unit), parse: (text) => parseSize(text, unit) };
}

/** `Stored as 16384 MiB.` A size in the terabytes is spelt out, as it is more often a slip of the unit. */
export function describeStoredSize(stored: unknown, unit: SizeUnit): string | undefined {
  const bytes = sizeInBytes(stored, unit);
  if (bytes === undefined) return undefined;
  const text = unit === 'quantity' ? String(stored) : `${String(stored)} ${unit}`;
  const spellOut = bytes >= 1024 * BYTES.GiB || (unit === 'quantity' && !text.endsWith('i'));
  return `Stored as ${text}${spellOut ? ` (${formatBytes(bytes)})` : ''}.`;
}
