import { clusterRoute } from '@/server/http/route';
import { showTemplate, templateIdSchema } from '@/server/queries/templates';

export const GET = clusterRoute(templateIdSchema, showTemplate);
