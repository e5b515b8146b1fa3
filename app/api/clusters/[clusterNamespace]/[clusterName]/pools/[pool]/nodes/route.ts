import { clusterRoute } from '@/server/http/route';
import { listPoolNodes, poolQuerySchema } from '@/server/queries/pools';

export const GET = clusterRoute(poolQuerySchema, listPoolNodes);
