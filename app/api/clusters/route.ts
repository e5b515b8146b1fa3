import { listQuerySchema } from '@/lib/listing';
import { route } from '@/server/http/route';
import { listClusters } from '@/server/queries/clusters';

export const GET = route(listQuerySchema, listClusters);
