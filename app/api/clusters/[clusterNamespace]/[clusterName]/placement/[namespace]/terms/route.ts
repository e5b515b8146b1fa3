import { clusterRoute } from '@/server/http/route';
import { readTerms, termsQuerySchema } from '@/server/queries/placement-editor';

export const GET = clusterRoute(termsQuerySchema, readTerms);
