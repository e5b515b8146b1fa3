import type { MissingObject } from '@/lib/capi/settings/obstacle';
import type { NoParams } from '@/lib/plan/kinds';

interface OfRevision {
  revision: number;
}

export interface RevisionOfGroup extends OfRevision {
  group: string;
  fullyReady: boolean;
}

/** The subject is the group, unless a comment says otherwise. */
export interface HistoryKinds {
  findings: {
    'revision-gone': OfRevision;
    /** The subject is the template. */
    'template-gone/revision': OfRevision & { cause: MissingObject };
    /** A class is null for a group that has none. */
    'other-class': OfRevision & { recorded: string | null; current: string | null };
    'size-unknown/revision': NoParams;
    'never-ready': OfRevision;
    'version-stays': OfRevision & { recorded: string | null; current: string | null };
    withheld: { variables: string[] };
    /** The subject is the template that a change deletes. */
    'needed-by-revision': { revisions: RevisionOfGroup[] };
    /** The subjects are the templates that a change deletes. `message` quotes the API server. */
    'revisions-unchecked': { message: string };
  };
  actions: {
    'roll-back': OfRevision;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    history: HistoryKinds;
  }
}
