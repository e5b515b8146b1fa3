const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_EXPONENTS: Record<string, number> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d+))?$/;

/** A Kubernetes quantity (`500m`, `16Gi`, `1e3`, 4) in base units, or `undefined` when it is not one. */
export function parseQuantity(value: unknown): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const [, digits, binary, decimal, exponent = '0'] = QUANTITY.exec(String(value).trim()) ?? [];
  if (digits === undefined) return undefined;
  // Parsing the exponent with the digits avoids the rounding error of 300 * 0.001.
  const amount = binary
    ? Number(digits) * 1024 ** (BINARY_SUFFIXES.indexOf(binary) + 1)
    : Number(`${digits}e${decimal ? DECIMAL_EXPONENTS[decimal] : exponent}`);
  return Number.isFinite(amount) ? amount : undefined;
}

/** For reading, rounded to two decimals: `16 GiB`, `1.5 TiB`, `512 B`. */
export function formatBytes(bytes: number): string {
  const inUnit = (power: number): number => Number((bytes / 1024 ** power).toFixed(2));
  const index = BINARY_SUFFIXES.findLastIndex((_, at) => Math.abs(inUnit(at)) >= 1024);
  return `${inUnit(index + 1)} ${BINARY_SUFFIXES[index] ?? ''}B`;
}

/** An amount of the resource of that name: bytes in their unit, cores and counts to the thousandth. */
export function formatAmount(resource: string, amount: number): string {
  const inBytes =
    resource === 'memory' || resource === 'ephemeral-storage' || resource.startsWith('hugepages-');
  return inBytes ? formatBytes(amount) : String(Number(amount.toFixed(3)));
}
