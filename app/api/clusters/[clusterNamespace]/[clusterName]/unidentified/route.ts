import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listUnidentified } from '@/server/queries/unidentified';

export const GET = clusterRoute(listQuerySchema, listUnidentified);
