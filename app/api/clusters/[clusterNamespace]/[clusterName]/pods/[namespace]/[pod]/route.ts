import { clusterRoute } from '@/server/http/route';
import { podIdSchema, showPodCause } from '@/server/queries/pod-cause';

export const GET = clusterRoute(podIdSchema, showPodCause);
