import { useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { chunk } from 'es-toolkit';
import { useEffect, useMemo } from 'react';
import { useActions, valueOf } from '@/components/data/actions';
import type { Outcome } from '@/lib/api/operations';
import { REVIEWS_AT_ONCE, stepsByCluster, type PlanOutline, type StepReview } from '@/lib/api/operations';
import type { OperationRequest } from '@/lib/features/operations/schemas';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';

export interface OperationReviewState {
  plan: UseQueryResult<PlanOutline>;
  reviews: StepReview[];
  /** Why a cluster's steps could not be reviewed. */
  failures: string[];
  isComplete: boolean;
}

interface ClusterAnswer {
  cluster: ClusterRef;
  outcome?: Outcome<StepReview[]>;
}

const ONCE = { staleTime: Infinity, gcTime: 0 };

/** The plan comes first, and its reviews fill in a few clusters at a time. Planning again starts them anew. */
export function useOperationReview(request: OperationRequest): OperationReviewState {
  const actions = useActions();
  const plan = useQuery({
    queryKey: ['operation plan', request],
    queryFn: () => valueOf(actions.planOperation(request)),
    ...ONCE,
  });
  const portions = chunk(plan.data ? stepsByCluster(plan.data) : [], REVIEWS_AT_ONCE);
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ['operation reviews', plan.data?.id, plan.dataUpdatedAt],
    enabled: portions.length > 0,
    initialPageParam: 0,
    async queryFn({ pageParam }: { pageParam: number }): Promise<ClusterAnswer[]> {
      const asked = portions[pageParam] ?? [];
      const outcomes = await valueOf(actions.reviewSteps(asked));
      return asked.map(({ cluster }, index) => ({ cluster, outcome: outcomes[index] }));
    },
    getNextPageParam: (_, { length }) => (length < portions.length ? length : undefined),
    ...ONCE,
  });
  useEffect(() => {
    if (hasNextPage && !isFetching && !error) void fetchNextPage();
  }, [data, hasNextPage, isFetching, error, fetchNextPage]);

  const answers = useMemo(() => data?.pages.flat() ?? [], [data]);
  const reviews = useMemo(
    () => answers.flatMap(({ outcome }) => (outcome?.status === 'ok' ? outcome.value : [])),
    [answers],
  );
  const failures = answers.flatMap(({ cluster, outcome }) =>
    outcome?.status === 'failed' ? `${clusterKey(cluster)}: ${outcome.message}` : [],
  );
  return {
    plan,
    reviews,
    failures: error ? [...failures, error.message] : failures,
    isComplete: !!plan.data && !plan.isFetching && reviews.length === plan.data.steps.length,
  };
}
