import { clusterRoute } from '@/server/http/route';
import { resourceIdSchema, showResource } from '@/server/queries/resources';

export const GET = clusterRoute(resourceIdSchema, showResource);
