import type { Change } from '@/lib/api/changes';
import type { NodeConfig } from '@/lib/features/node-config/bootstrap/values';
import { readNodeConfigForm } from '@/server/queries/node-config/pools';
import { EVERYTHING, type openConsole } from '@/testing/console';

/** The change that Edit configuration, opened now for the first of the groups, would send. */
export async function nodeConfigEdit(
  { session, cluster }: ReturnType<typeof openConsole>,
  groups: string[],
  edits: (values: NodeConfig) => Partial<NodeConfig>,
): Promise<Change> {
  const { values } = await readNodeConfigForm(session, cluster, { ...EVERYTHING, pool: groups[0] });
  const to = edits(values);
  const from = Object.fromEntries(Object.entries(values).filter(([name]) => name in to));
  return { type: 'configure-nodes', groups: groups.map((name) => ({ name })), from, to };
}
