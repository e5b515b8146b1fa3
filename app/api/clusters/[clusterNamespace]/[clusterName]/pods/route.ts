import { clusterRoute } from '@/server/http/route';
import { listPods, podQuerySchema } from '@/server/queries/pods';

export const GET = clusterRoute(podQuerySchema, listPods);
