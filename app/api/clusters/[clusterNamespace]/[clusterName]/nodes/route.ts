import { clusterRoute } from '@/server/http/route';
import { listNodes, nodeQuerySchema } from '@/server/queries/nodes';

export const GET = clusterRoute(nodeQuerySchema, listNodes);
