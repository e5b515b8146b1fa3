/** One node's labels and taints. Each entry is merged by itself, so what others changed meanwhile stays. */
import { union } from 'es-toolkit';
import { listAt } from '@/lib/base/path';
import { taintId, taintSchema, type Taint } from '@/lib/kube/taints';
import { blocker, note, warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { describeMetadataValue, metadataLabel } from '@/lib/features/nodes/describe';
import type { MetadataField } from '@/lib/features/nodes/kinds';
import { labelProblems, taintProblems } from '@/lib/features/nodes/metadata-form';
import type { EditNode, NodeMetadata } from '@/lib/features/nodes/schemas';
import { nodeSubjects, proposeFor, type ExistingNode, type SelectedNode } from './selection';
import { patchWrites, type PathEdit } from './writes';

const TAINTS = ['spec', 'taints'];

/** A label by its key, or a taint by its key and effect. A value is `undefined` where there is no such entry. */
interface EntryEdit {
  id: string;
  opened?: string;
  mine?: string;
  theirs?: string;
}

const ENTRIES = {
  labels: ({ labels = {} }: NodeMetadata) => new Map(Object.entries(labels)),
  taints: ({ taints = [] }: NodeMetadata) =>
    new Map(taints.map((taint) => [taintId(taint), taint.value ?? ''])),
};

/** The entries that the operator changed, and that are not yet as wanted. */
function editsOf(field: MetadataField, { from, to }: EditNode, current: NodeMetadata): EntryEdit[] {
  if (!to[field]) return [];
  const [opened, mine, theirs] = [ENTRIES[field](from), ENTRIES[field](to), ENTRIES[field](current)];
  return union([...opened.keys()], [...mine.keys()])
    .map((id) => ({ id, opened: opened.get(id), mine: mine.get(id), theirs: theirs.get(id) }))
    .filter((edit) => edit.mine !== edit.opened && edit.mine !== edit.theirs);
}

function reviewEdits(
  { plan, summary }: Proposal<EditNode>,
  field: MetadataField,
  edits: EntryEdit[],
  { node }: ExistingNode,
): void {
  for (const edit of edits) {
    const { id } = edit;
    const label = metadataLabel(field, id);
    const theirs = describeMetadataValue(edit.theirs);
    const mine = describeMetadataValue(edit.mine);
    summary.fields.push({ label, before: theirs, after: mine });
    if (edit.theirs !== edit.opened)
      plan.conflicts.push({ label, opened: describeMetadataValue(edit.opened), theirs, mine });
    if (node.clusterApi[field].includes(id))
      plan.findings.push(warning('put-back', nodeSubjects(node), { field, id }));
  }
}

/** The stored taints are kept as they are, since `timeAdded` starts the clock of every toleration. */
function taintsAfter({ node }: ExistingNode, edits: EntryEdit[], added: Taint[]): unknown[] | undefined {
  const kept = listAt(node.object, TAINTS).filter((stored) => {
    const taint = taintSchema.safeParse(stored).data;
    return !taint || !edits.some(({ id }) => id === taintId(taint));
  });
  return kept.length + added.length > 0 ? [...kept, ...added] : undefined;
}

/** The same edits, made from the node as it is now. */
function rebased(
  change: EditNode,
  { node }: ExistingNode,
  edits: Record<MetadataField, EntryEdit[]>,
): EditNode {
  const only = ({ labels = {}, taints = [] }: NodeMetadata): NodeMetadata => ({
    labels: Object.fromEntries(
      Object.entries(labels).filter(([key]) => edits.labels.some(({ id }) => id === key)),
    ),
    taints: taints.filter((taint) => edits.taints.some(({ id }) => id === taintId(taint))),
  });
  return { ...change, from: only(node), to: only(change.to) };
}

export function planEditNode(change: EditNode, node: SelectedNode['node']): Proposal<EditNode> {
  const proposal = proposeFor<EditNode>('edit-node', [{ name: change.node }]);
  const { plan, summary, alternatives } = proposal;
  const { subjects } = summary.action;
  if (!node) {
    plan.findings.push(blocker('gone/edited-node', subjects, {}));
    return proposal;
  }
  const selected = { name: node.name, node };
  const edits = { labels: editsOf('labels', change, node), taints: editsOf('taints', change, node) };
  reviewEdits(proposal, 'labels', edits.labels, selected);
  reviewEdits(proposal, 'taints', edits.taints, selected);
  if (plan.conflicts.length > 0) {
    alternatives.override = rebased(change, selected, edits);
    return proposal;
  }

  const wanted = new Map(change.to.taints?.map((taint) => [taintId(taint), taint]));
  const added = edits.taints.flatMap(({ id }) => wanted.get(id) ?? []);
  const problems = {
    labels: edits.labels.flatMap(({ id, mine }) =>
      mine === undefined ? [] : labelProblems({ key: id, value: mine }),
    ),
    taints: added.map(taintProblems),
  };
  for (const [field, list] of Object.entries(problems)) {
    for (const problem of list.flatMap(({ key, value }) => key ?? value ?? []))
      plan.findings.push(blocker('invalid', subjects, { problem }, { field }));
  }
  if (isBlocked(plan) || edits.labels.length + edits.taints.length === 0) return proposal;

  const changes = edits.labels.map(({ id, mine }): PathEdit => [['metadata', 'labels', id], mine]);
  if (edits.taints.length > 0) changes.push([TAINTS, taintsAfter(selected, edits.taints, added)]);
  // The patch holds the whole list of taints, and one that a controller adds is no reason for a new review.
  plan.writes = patchWrites('workload', node.object, changes, { digestContent: edits });
  plan.findings.push(note('one-node', subjects, {}));
  return proposal;
}
