/** A proposal as the pages and the API show it. */
export type ProposalState = 'open' | 'merged' | 'applied' | 'closed' | 'unknown';

export interface ProposalRow {
  title: string;
  groups: string[];
  by: string;
  at: string;
  number: number;
  /** Null once the repository is no longer among the settings. */
  url: string | null;
  state: ProposalState;
  /** Why the state is not known. */
  reason: string | null;
}
