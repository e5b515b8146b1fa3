import { clusterRoute } from '@/server/http/route';
import { listPodChoices, podChoiceQuerySchema } from '@/server/queries/pods';

export const GET = clusterRoute(podChoiceQuerySchema, listPodChoices);
