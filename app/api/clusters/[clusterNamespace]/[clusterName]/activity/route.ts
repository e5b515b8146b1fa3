import { clusterRoute } from '@/server/http/route';
import { activityQuerySchema, listActivity } from '@/server/queries/activity';

export const GET = clusterRoute(activityQuerySchema, listActivity);
