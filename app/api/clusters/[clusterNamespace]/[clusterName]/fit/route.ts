import { clusterRoute } from '@/server/http/route';
import { rankForSpec, specQuerySchema } from '@/server/queries/ranking';

export const GET = clusterRoute(specQuerySchema, rankForSpec);
