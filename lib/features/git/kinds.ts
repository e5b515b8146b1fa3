import type { GitOpsOwner } from '@/lib/kube/gitops';
import type { NoParams } from '@/lib/plan/kinds';

/** When a change that was made past Git is undone. */
export type Reversal =
  { when: 'interval'; interval: string } | { when: 'at-once' | 'next-sync' | 'resumed' | 'unknown' };

/** The blockers say why a change cannot be proposed. The subjects are the objects that it writes. */
export interface GitKinds {
  findings: {
    'git/imperative': NoParams;
    'git/not-managed': NoParams;
    'git/source-unknown': { owner: GitOpsOwner };
    'git/source-kind': { source: 'helm' | 'oci' | 'bucket' | 'plugin' | 'several' };
    'git/pinned': { revision: string };
    'git/ignored': NoParams;
    'git/no-repository': { repository: string };
    'git/several-repositories': NoParams;
    'git/no-right': NoParams;
    'git/too-large': NoParams;
    'git/unreadable': { file: string; line: number };
    'git/not-found': { folder: string };
    'git/ambiguous': { files: string[] };
    'git/transformed': { file: string; feature: string };
    'git/variable': { file: string; field: string };
    'git/shared': { file: string; field?: string };
    'git/set-elsewhere': { place: string; field: string };
    'git/older-api': { file: string; apiVersion: string; field: string };
    'git/no-prune': NoParams;
    'git/uncertain': { file: string };
    'git/unchanged': NoParams;

    /** The values are only shown. One that is missing is not set there. */
    'git/drift': { field: string; inGit?: string; inCluster?: string };
    'git/stays-in-cluster': { field: string };
    'git/template-stays': NoParams;
    'git/written-out': NoParams;
    'git/suspended': NoParams;
  };
  consents: {
    gitops: { owner: GitOpsOwner; reversal: Reversal };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    git: GitKinds;
  }
}
