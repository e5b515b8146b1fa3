import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listGroups } from '@/server/queries/groups';

export const GET = clusterRoute(listQuerySchema, listGroups);
