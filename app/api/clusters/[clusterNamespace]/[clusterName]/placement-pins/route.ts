import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listPins } from '@/server/queries/placement-editor';

export const GET = clusterRoute(listQuerySchema, listPins);
