/** Apart from `ClusterRef`, which every page loads. */
import { z } from 'zod';

export const clusterRefSchema = z.object({ namespace: z.string().min(1), name: z.string().min(1) });
