import type { NoParams } from '@/lib/plan/kinds';

export interface RankingKinds {
  findings: {
    'no-groups': NoParams;
    expander: NoParams;
    'foreign-priorities': NoParams;
    'no-autoscaler/priorities': { namespace: string };
    'nothing-autoscales': NoParams;
  };
  actions: {
    'export-priorities': { groups: number };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    ranking: RankingKinds;
  }
}
