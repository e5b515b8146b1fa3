import { groupOriginSchema } from '@/lib/changes/group/schemas';
import { clusterRoute } from '@/server/http/route';
import { readNewGroupForm } from '@/server/queries/group-form';

export const GET = clusterRoute(groupOriginSchema, readNewGroupForm);
