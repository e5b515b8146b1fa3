import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listNamespaces } from '@/server/queries/placement';

export const GET = clusterRoute(listQuerySchema, listNamespaces);
