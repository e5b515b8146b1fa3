import {
  skipToken,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useActions, valueOf } from '@/components/data/actions';
import type { ApplyRequest, PreviewRequest } from '@/lib/api/changes';
import { asProposed, type GitReview, type ProposeResult } from '@/lib/api/git';
import { applyObstacle, type Review } from '@/lib/api/review';

export interface ProposalState {
  /** Missing when Git has no say in the change. */
  files?: UseQueryResult<GitReview>;
  /** Whether a pull request can be opened, or that is still being found out. */
  isOffered: boolean;
  send: UseMutationResult<ProposeResult, Error, ApplyRequest>;
}

export function useProposal(
  { cluster, change }: PreviewRequest,
  review: Review | undefined,
  onResult: (result: ProposeResult) => void,
): ProposalState {
  const actions = useActions();
  const client = useQueryClient();
  const id = review?.isInGit && !applyObstacle(asProposed(review)) ? review.id : undefined;
  const queryKey = ['git review', id];
  const files = useQuery({
    queryKey,
    queryFn: id ? () => valueOf(actions.reviewInGit({ cluster, change, id })) : skipToken,
    staleTime: Infinity,
    gcTime: 0,
  });
  const send = useMutation({
    mutationFn: (request: ApplyRequest) =>
      valueOf(
        actions.propose({ ...request, filesDigest: files.data?.status === 'ready' ? files.data.digest : '' }),
      ),
    onSuccess(result) {
      if (result.status === 'moved') client.setQueryData(queryKey, result.git);
      onResult(result);
    },
  });
  return { files: id ? files : undefined, isOffered: !!id && files.data?.status !== 'impossible', send };
}
