import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listKinds } from '@/server/queries/resources';

export const GET = clusterRoute(listQuerySchema, listKinds);
