/** The same edits to the bootstrap configuration of one group or several. */
import { findGroup, type Group, type GroupId } from '@/lib/capi/group';
import { NODE_CONFIG, readNodeConfig } from '@/lib/capi/node-config';
import { NODE_CONFIG_NAMES, type NodeConfig, type NodeConfigName } from '@/lib/capi/node-config/values';
import { editorFor } from '@/lib/capi/settings';
import type { Editor } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupGone } from '@/lib/changes/group/configure';
import { isHomeOf } from '@/lib/changes/group/edit';
import { merge } from '@/lib/changes/merge';
import { emptyPlan, orderedWrites, refusedPlan, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import { judgeRoom, type LoadedNode } from '@/lib/kubelet/review';
import { withAllThresholds } from '@/lib/kubelet/rules';
import { nameList } from '@/lib/text';
import { describeClashes, describeNodeConfig } from './describe';
import { changedParts, checkNodeConfig } from './rules';
import type { ConfigureNodes } from './schemas';

interface Input {
  changeId: string;
  snapshot: ClusterSnapshot;
  nodesOf: (group: Group) => LoadedNode[];
}

function mergedInto(
  current: NodeConfig,
  { from, to }: ConfigureNodes,
): { after: NodeConfig; conflicts: Plan['conflicts'] } {
  const parts = NODE_CONFIG_NAMES.filter((name) => to[name] !== undefined).map((name) => ({
    name,
    ...merge<unknown>({ opened: from[name], mine: to[name], theirs: current[name] }),
  }));
  const after: NodeConfig = {
    ...current,
    ...Object.fromEntries(parts.map(({ name, value }) => [name, value])),
  };
  return {
    after: { ...after, kubelet: withAllThresholds(current.kubelet, after.kubelet) },
    conflicts: parts.flatMap(({ name, conflicts }) => describeClashes(name, conflicts)),
  };
}

/** On top of what earlier parts have written: an edited file may be a kubelet patch. */
function write<Name extends NodeConfigName>(
  editor: Editor,
  name: Name,
  before: NodeConfig,
  after: NodeConfig,
): void {
  const setting = NODE_CONFIG[name];
  setting.write(
    editor,
    merge({ opened: before[name], mine: after[name], theirs: setting.read(editor) }).value,
  );
}

function planGroup(
  plan: Plan,
  change: ConfigureNodes,
  group: Group,
  { changeId, snapshot, nodesOf }: Input,
): void {
  const scope = { group, objects: snapshot.objects };
  const before = readNodeConfig(scope);
  const { after } = mergedInto(before, change);
  const named = (text: string): string => (change.groups.length > 1 ? `${group.name}: ${text}` : text);
  const refuse = (field: string, message: string): void =>
    void plan.blockers.push({ kind: 'not-possible', field, message: named(message) });
  const changed = changedParts(before, after);
  const [obstacle] = changed.flatMap((name) => NODE_CONFIG[name].unsupported(scope, snapshot) ?? []);
  if (obstacle) return refuse('groups', obstacle);

  plan.fields.push(
    ...describeNodeConfig(before, after).map((field) => ({ ...field, label: named(field.label) })),
  );
  plan.blockers.push(
    ...checkNodeConfig(before, after).map((finding) => ({ ...finding, message: named(finding.message) })),
  );
  if (plan.blockers.length > 0) return;
  const draft = new Draft(snapshot.objects);
  const editor = (field: string): Editor => editorFor({ draft, snapshot, changeId, refuse }, group, field);
  for (const name of changed) write(editor(name), name, before, after);
  judgeRoom(
    plan,
    group.name,
    nodesOf(group),
    { before: before.kubelet, after: NODE_CONFIG.kubelet.read(editor('')), platform: 'kubeadm' },
    'kubelet',
  );
  plan.writes.push(...orderedWrites(draft.revisions, isHomeOf(group)));
}

export function planConfigureNodes(change: ConfigureNodes, input: Input): Plan {
  const { ref, objects } = input.snapshot;
  const names = nameList(change.groups.map(({ name }) => name));
  const title = `Change the nodes of ${names}`;
  const all = groupsIn(ref, objects);
  const present = (id: GroupId): Group[] =>
    [findGroup(all, id) ?? []].flat().filter(({ object }) => !object?.metadata.deletionTimestamp);
  const gone = change.groups.find((id) => present(id).length === 0);
  if (gone) return refusedPlan(title, groupGone(gone));

  const plan = emptyPlan(title, `Rolling the new configuration out to ${names}`);
  const groups = [...new Set(change.groups.flatMap(present))];
  // Only the first group's values were on screen, so only there can an edit be lost.
  for (const group of groups.slice(0, 1)) {
    const current = readNodeConfig({ group, objects });
    const { after, conflicts } = mergedInto(current, change);
    const partsOf = (config: NodeConfig): Partial<NodeConfig> =>
      Object.fromEntries(Object.entries(config).filter(([name]) => name in change.to));
    if (conflicts.length > 0)
      return { ...plan, conflicts, override: { ...change, from: partsOf(current), to: partsOf(after) } };
  }
  for (const group of groups) planGroup(plan, change, group, input);
  return plan.blockers.length > 0 ? { ...plan, writes: [] } : plan;
}
