import { clusterRoute } from '@/server/http/route';
import { oneNodeSchema, readNodeUsage } from '@/server/queries/node';

export const GET = clusterRoute(oneNodeSchema, readNodeUsage);
