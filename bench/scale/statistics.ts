export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function repeat(times: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const samples: number[] = [];
  while (samples.length < times) samples.push(await measure(samples.length));
  return samples;
}

/** By nearest rank. */
function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? NaN;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);
const p95 = (samples: number[]): number => percentile(samples, 0.95);

const rounded = (value: number): string => (value < 10 ? value.toFixed(1) : value.toFixed(0));
export const duration = (ms: number): string =>
  ms < 1_000 ? `${rounded(ms)} ms` : `${(ms / 1_000).toFixed(1)} s`;
export const ratio = (a: number, b: number): string => `${rounded(a / b)}×`;
export const size = (bytes: number): string =>
  bytes < 1e6 ? `${rounded(bytes / 1e3)} KB` : `${rounded(bytes / 1e6)} MB`;
export const spread = (samples: number[]): string =>
  `${duration(median(samples))} (p95 ${duration(p95(samples))})`;
