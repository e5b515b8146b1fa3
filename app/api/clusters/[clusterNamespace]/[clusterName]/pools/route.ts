import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listPools } from '@/server/queries/pools';

export const GET = clusterRoute(listQuerySchema, listPools);
