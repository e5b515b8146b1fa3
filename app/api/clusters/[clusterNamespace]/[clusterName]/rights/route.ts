import { clusterRoute } from '@/server/http/route';
import { readRights, rightsQuerySchema } from '@/server/queries/rights';

export const GET = clusterRoute(rightsQuerySchema, readRights);
