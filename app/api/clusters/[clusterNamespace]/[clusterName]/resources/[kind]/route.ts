import { clusterRoute } from '@/server/http/route';
import { listResources, resourceQuerySchema } from '@/server/queries/resources';

export const GET = clusterRoute(resourceQuerySchema, listResources);
