import { clusterRoute } from '@/server/http/route';
import { podQuerySchema } from '@/server/queries/pod-diagnosis';
import { rankForPod } from '@/server/queries/ranking';

export const GET = clusterRoute(podQuerySchema, rankForPod);
