import { clusterRoute } from '@/server/http/route';
import { oneNodeSchema, readNode } from '@/server/queries/node';

export const GET = clusterRoute(oneNodeSchema, readNode);
