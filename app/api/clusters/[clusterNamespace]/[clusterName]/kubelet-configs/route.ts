import { listQuerySchema } from '@/lib/listing';
import { clusterRoute } from '@/server/http/route';
import { listKubeletConfigs } from '@/server/queries/machine-configs';

export const GET = clusterRoute(listQuerySchema, listKubeletConfigs);
