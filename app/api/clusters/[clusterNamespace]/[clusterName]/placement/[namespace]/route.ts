import { clusterRoute } from '@/server/http/route';
import { listWorkloads, workloadQuerySchema } from '@/server/queries/placement';

export const GET = clusterRoute(workloadQuerySchema, listWorkloads);
