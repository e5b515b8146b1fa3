import { z } from 'zod';
import { clusterRoute } from '@/server/http/route';
import { readFreeze } from '@/server/queries/rollouts';

export const GET = clusterRoute(z.object({}), readFreeze);
