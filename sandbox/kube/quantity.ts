const SCALES: Record<string, number> = {
  '': 1,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** A quantity, or a percentage of `whole`. Anything else is 0. */
export function amountOf(value: unknown, whole = 0): number {
  const [, digits = '0', suffix = ''] = /^([\d.]+)(.*)$/.exec(String(value)) ?? [];
  return Number(digits) * (suffix === '%' ? whole / 100 : (SCALES[suffix] ?? 0));
}
