import { clusterRoute } from '@/server/http/route';
import { machineConfigIdSchema, showMachineConfig } from '@/server/queries/machine-configs';

export const GET = clusterRoute(machineConfigIdSchema, showMachineConfig);
