import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listTemplates } from '@/server/queries/templates';

export const GET = clusterRoute(listQuerySchema, listTemplates);
