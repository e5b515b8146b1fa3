/** A count, or a share of some total such as `"25%"`. */
export type IntOrPercent = number | string;

export function scaled(value: IntOrPercent, total: number, round: 'up' | 'down'): number {
  if (typeof value === 'number') return value;
  const exact = (Number.parseInt(value, 10) * total) / 100;
  return round === 'up' ? Math.ceil(exact) : Math.floor(exact);
}

export function isZero(value: IntOrPercent): boolean {
  return Number.parseInt(String(value), 10) === 0;
}
