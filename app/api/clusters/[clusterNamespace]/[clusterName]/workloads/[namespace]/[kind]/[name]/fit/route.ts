import { clusterRoute } from '@/server/http/route';
import { rankForWorkload, workloadQuerySchema } from '@/server/queries/ranking';

export const GET = clusterRoute(workloadQuerySchema, rankForWorkload);
