import { clusterRoute } from '@/server/http/route';
import { diagnosisQuerySchema, listDiagnoses } from '@/server/queries/diagnoses';

export const GET = clusterRoute(diagnosisQuerySchema, listDiagnoses);
