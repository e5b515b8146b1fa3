import { clusterRoute } from '@/server/http/route';
import { diffPool } from '@/server/queries/machine-configs';
import { poolQuerySchema } from '@/server/queries/pools';

export const GET = clusterRoute(poolQuerySchema, diffPool);
