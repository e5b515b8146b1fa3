export const MEASURES = ['cpu', 'memory', 'gpus', 'pods'] as const;
export type Measure = (typeof MEASURES)[number];

/** Cores, bytes and counts. */
export type Amounts = Record<Measure, number>;

export interface Load {
  allocatable: Amounts;
  /** Null unless all pods are known. */
  requested: Amounts | null;
}

/** The requested share of what is allocatable; `undefined` when either is missing. */
export function shareOf(load: Load | null, measure: Measure): number | undefined {
  return load?.requested && load.allocatable[measure] > 0
    ? load.requested[measure] / load.allocatable[measure]
    : undefined;
}

/** GPUs are left out where there are none. */
export function measuresOf(...amounts: (Amounts | null)[]): Measure[] {
  return MEASURES.filter((measure) => measure !== 'gpus' || amounts.some((each) => each?.gpus));
}
