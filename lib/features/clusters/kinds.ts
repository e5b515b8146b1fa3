export interface LimitParams {
  /** `peak` is with every autoscaled group at its maximum. */
  size: 'requested' | 'peak';
  used: number;
  limit: number;
  contact?: string;
}

export interface ClusterKinds {
  findings: {
    'limit-nodes': LimitParams;
    'limit-vcpus': LimitParams;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    clusters: ClusterKinds;
  }
}
