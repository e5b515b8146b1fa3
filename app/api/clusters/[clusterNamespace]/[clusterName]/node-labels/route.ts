import { clusterRoute } from '@/server/http/route';
import { listNodeLabels, nodeLabelsQuerySchema } from '@/server/queries/placement-editor';

export const GET = clusterRoute(nodeLabelsQuerySchema, listNodeLabels);
