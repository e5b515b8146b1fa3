import { clusterRoute } from '@/server/http/route';
import { poolQuerySchema, readNodeConfigForm } from '@/server/queries/pools';

export const GET = clusterRoute(poolQuerySchema, readNodeConfigForm);
