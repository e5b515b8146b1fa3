import { clusterRoute } from '@/server/http/route';
import { oneNodeSchema, readNodeYaml } from '@/server/queries/node';

export const GET = clusterRoute(oneNodeSchema, readNodeYaml);
