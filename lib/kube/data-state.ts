/** How far a watched kind, or an answer built from several, can be trusted. */
export type DataState =
  | { status: 'live' }
  /** `listed` counts the objects that have arrived so far. */
  | { status: 'loading'; listed?: number }
  /** Out of reach. `since` is when the data was last known to be current, or null if it never arrived. */
  | { status: 'stale'; since: string | null; reason: string }
  /** Some namespaces could be listed, but not all. */
  | { status: 'partial'; reason: string }
  /** `reason` names the missing verb and resource. */
  | { status: 'forbidden'; reason: string }
  /** The API server does not serve the kind. */
  | { status: 'absent'; reason: string };

const WORST_FIRST: DataState['status'][] = ['forbidden', 'stale', 'absent', 'loading', 'partial', 'live'];

export function worstState(...states: DataState[]): DataState {
  const rank = (state: DataState): number => WORST_FIRST.indexOf(state.status);
  return states.toSorted((a, b) => rank(a) - rank(b))[0] ?? { status: 'live' };
}

/** Whether a collection in this state holds objects, so that a count from it means something. */
export function hasData(state: DataState): boolean {
  return state.status === 'live' || state.status === 'partial' || (state.status === 'stale' && !!state.since);
}
