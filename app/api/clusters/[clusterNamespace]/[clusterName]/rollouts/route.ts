import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listRollouts } from '@/server/queries/rollouts';

export const GET = clusterRoute(listQuerySchema, listRollouts);
