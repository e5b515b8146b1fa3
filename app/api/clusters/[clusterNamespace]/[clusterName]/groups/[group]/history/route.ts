import { clusterRoute } from '@/server/http/route';
import { historyQuerySchema, listHistory } from '@/server/queries/history';

export const GET = clusterRoute(historyQuerySchema, listHistory);
