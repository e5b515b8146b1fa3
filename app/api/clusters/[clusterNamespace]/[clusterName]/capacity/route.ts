import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listCapacity } from '@/server/queries/capacity';

export const GET = clusterRoute(listQuerySchema, listCapacity);
