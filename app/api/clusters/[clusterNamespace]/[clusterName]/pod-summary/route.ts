import { z } from 'zod';
import { clusterRoute } from '@/server/http/route';
import { summarisePods } from '@/server/queries/pods';

export const GET = clusterRoute(z.object({}), summarisePods);
