import { clusterRoute } from '@/server/http/route';
import { listPodDiagnoses, podQuerySchema } from '@/server/queries/pod-diagnosis';

export const GET = clusterRoute(podQuerySchema, listPodDiagnoses);
