import { historyQuerySchema } from '@/lib/features/history/queries';
import { listHistory } from '@/server/queries/history/history';
import { listRollouts } from '@/server/queries/rollouts/rollouts';
import { EVERYTHING, openConsole } from '@/testing/console';

/** A console that also reads rollouts and histories. */
export function openRollouts(...args: Parameters<typeof openConsole>) {
  const app = openConsole(...args);
  const { session, cluster } = app;
  return {
    ...app,
    history: (group: string) => listHistory(session, cluster, historyQuerySchema.parse({ group })),
    rollout: async (group: string) =>
      (await listRollouts(session, cluster, EVERYTHING)).items.find(({ name }) => name === group),
    resize: (group: string, numCPUs: number) =>
      app.configure(group, ({ template }) => ({ template: { ...template, numCPUs } })),
  };
}
