import { clusterRoute } from '@/server/http/route';
import { listPodFit, podQuerySchema } from '@/server/queries/pod-diagnosis';

export const GET = clusterRoute(podQuerySchema, listPodFit);
