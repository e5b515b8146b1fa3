/** The same edits to the bootstrap configuration of one group or several. */
import { uniq } from 'es-toolkit';
import { findGroup, type Group, type GroupId } from '@/lib/capi/group';
import { NODE_CONFIG, readNodeConfig } from './bootstrap';
import { NODE_CONFIG_NAMES, type NodeConfig, type NodeConfigName } from './bootstrap/values';
import { editorFor } from '@/lib/capi/settings';
import type { Editor } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupGone, groupSubject, obstacleBlocker } from '@/lib/features/groups/findings';
import { isHomeOf } from '@/lib/features/groups/edit';
import { merge } from '@/lib/plan/merge';
import { inContext, type Finding } from '@/lib/plan/finding';
import { isBlocked, type Conflict } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import type { SettingObstacle } from '@/lib/capi/settings/obstacle';
import { orderedWrites } from '@/lib/plan/write';
import { Draft } from '@/lib/kube/draft';
import { reviewAllocatable, type LoadedNode } from './kubelet-review';
import { withAllThresholds } from '@/lib/capi/kubelet/rules';
import { describeConflicts, describeNodeConfig } from './describe';
import { handDownNodeConfig, keepSettingsTrue } from './group-settings';
import { changedParts, checkNodeConfig, formTargetOf } from './rules';
import type { ConfigureNodes } from './schemas';

interface ConfigureNodesInput {
  changeId: string;
  snapshot: ClusterSnapshot;
  nodesOf: (group: Group) => LoadedNode[];
}

function mergedInto(
  current: NodeConfig,
  { from, to }: ConfigureNodes,
): { after: NodeConfig; conflicts: Conflict[] } {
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
    conflicts: parts.flatMap(({ name, conflicts }) => describeConflicts(name, conflicts)),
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
  { plan, summary }: Proposal<ConfigureNodes>,
  change: ConfigureNodes,
  group: Group,
  { changeId, snapshot, nodesOf }: ConfigureNodesInput,
): Draft | undefined {
  const scope = { group, objects: snapshot.objects };
  const before = readNodeConfig(scope);
  const { after } = mergedInto(before, change);
  const oneOfSeveral = change.groups.length > 1;
  const block = (finding: Finding): void => {
    const own = { ...finding, subjects: [groupSubject(group)] };
    plan.findings.push(oneOfSeveral ? inContext([group.name], own) : own);
  };
  const refuse = (field: string, obstacle: SettingObstacle): void =>
    block(obstacleBlocker(group, obstacle, field));
  const changed = changedParts(before, after);
  const [obstacle] = changed.flatMap((name) => NODE_CONFIG[name].unsupported(scope, snapshot) ?? []);
  if (obstacle) {
    refuse('groups', obstacle);
    return undefined;
  }

  const prefix = oneOfSeveral ? `${group.name}: ` : '';
  summary.fields.push(
    ...describeNodeConfig(before, after).map((field) => ({ ...field, label: prefix + field.label })),
  );
  checkNodeConfig(before, after, formTargetOf(scope)).forEach(block);
  if (isBlocked(plan)) return undefined;
  const draft = new Draft(snapshot.objects);
  const editor = (field: string): Editor => editorFor({ draft, snapshot, changeId, refuse }, group, field);
  for (const name of changed) write(editor(name), name, before, after);
  reviewAllocatable({ plan, summary }, group.name, nodesOf(group), {
    before: before.kubelet,
    after: NODE_CONFIG.kubelet.read(editor('')),
    platform: 'kubeadm',
  });
  keepSettingsTrue(editor(''), scope, change);
  return draft;
}

export function planConfigureNodes(
  change: ConfigureNodes,
  input: ConfigureNodesInput,
): Proposal<ConfigureNodes> {
  const { ref, objects } = input.snapshot;
  const asked = action('configure-nodes', change.groups.map(groupSubject), {});
  const all = groupsIn(ref, objects);
  const present = (id: GroupId): Group[] =>
    [findGroup(all, id) ?? []].flat().filter(({ object }) => !object?.metadata.deletionTimestamp);
  const gone = change.groups.find((id) => present(id).length === 0);
  if (gone) return propose(asked, [groupGone(gone)]);

  const proposal = propose<ConfigureNodes>(asked);
  const groups = uniq(change.groups.flatMap(present));
  // Only the first group's values were on screen, so only there can an edit be lost.
  for (const group of groups.slice(0, 1)) {
    const current = readNodeConfig({ group, objects });
    const { after, conflicts } = mergedInto(current, change);
    const partsOf = (config: NodeConfig): Partial<NodeConfig> =>
      Object.fromEntries(Object.entries(config).filter(([name]) => name in change.to));
    if (conflicts.length > 0) {
      proposal.plan.conflicts = conflicts;
      proposal.alternatives.override = { ...change, from: partsOf(current), to: partsOf(after) };
      return proposal;
    }
  }
  const writes = groups.flatMap((group) => {
    const draft = planGroup(proposal, change, group, input);
    if (!draft) return [];
    const inherited = handDownNodeConfig(proposal, { change, group, draft, except: groups }, input);
    return [...orderedWrites(draft.revisions, isHomeOf(group)), ...inherited];
  });
  if (!isBlocked(proposal.plan)) proposal.plan.writes = writes;
  return proposal;
}
