import { limitNotice, usageOf, type Limits } from '@/lib/features/clusters/limits';
import type { ConsoleInfo } from '@/lib/features/clusters/console';
import type { Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';

function hasLimits({ maxWorkerNodes, maxWorkerVcpus }: Limits): boolean {
  return maxWorkerNodes !== undefined || maxWorkerVcpus !== undefined;
}

export async function describeConsole(session: Session): Promise<ConsoleInfo> {
  const { settings, fleet, caller } = session;
  const notice = hasLimits(settings)
    ? limitNotice(settings, usageOf((await readManagement(session)).clusters))
    : undefined;
  return {
    context: fleet.contextName,
    user: caller.kind === 'user' ? caller.username : null,
    readOnly: settings.readOnly,
    proposes: settings.repositories.length > 0,
    limitNotice: notice ?? null,
  };
}
