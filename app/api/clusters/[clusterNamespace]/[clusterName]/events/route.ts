import { clusterRoute } from '@/server/http/route';
import { eventQuerySchema, listEvents } from '@/server/queries/events';

export const GET = clusterRoute(eventQuerySchema, listEvents);
