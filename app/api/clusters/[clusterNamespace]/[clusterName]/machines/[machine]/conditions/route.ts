import { clusterRoute } from '@/server/http/route';
import { oneMachineSchema, readMachineConditions } from '@/server/queries/node';

export const GET = clusterRoute(oneMachineSchema, readMachineConditions);
