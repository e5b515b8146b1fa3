/** One node's labels and taints. Each entry is merged by itself, so what others changed meanwhile stays. */
import { emptyPlan, refusedPlan, type Plan } from '@/lib/changes/plan';
import { listAt } from '@/lib/kube/path';
import { taintId, taintSchema, type Taint } from '@/lib/kube/taints';
import { labelProblems, taintProblems } from './metadata-form';
import type { EditNode, NodeMetadata } from './schemas';
import { editing, type Edit, type NodeTarget, type Target } from './target';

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

type Field = keyof typeof ENTRIES;

/** The entries that the operator changed, and that are not yet as wanted. */
function editsOf(field: Field, { from, to }: EditNode, current: NodeMetadata): EntryEdit[] {
  if (!to[field]) return [];
  const [opened, mine, theirs] = [ENTRIES[field](from), ENTRIES[field](to), ENTRIES[field](current)];
  return [...new Set([...opened.keys(), ...mine.keys()])]
    .map((id) => ({ id, opened: opened.get(id), mine: mine.get(id), theirs: theirs.get(id) }))
    .filter((edit) => edit.mine !== edit.opened && edit.mine !== edit.theirs);
}

const shown = (value: string | undefined): string =>
  value === undefined ? 'not set' : value || 'set, with no value';

function describe(plan: Plan, field: Field, edits: EntryEdit[], { node }: NodeTarget): void {
  for (const { id, opened, mine, theirs } of edits) {
    const label = `${field === 'labels' ? 'Label' : 'Taint'} ${id}`;
    plan.fields.push({ label, before: shown(theirs), after: shown(mine) });
    if (theirs !== opened)
      plan.conflicts.push({ label, opened: shown(opened), theirs: shown(theirs), mine: shown(mine) });
    if (node.clusterApi[field].includes(id)) {
      const message = `${label} comes from the node's group, which will put it back. Change it in Group Configuration.`;
      plan.warnings.push({ kind: 'put-back', message });
    }
  }
}

/** The stored taints are kept as they are, since `timeAdded` starts the clock of every toleration. */
function taintsAfter({ node }: NodeTarget, edits: EntryEdit[], added: Taint[]): unknown[] | undefined {
  const kept = listAt(node.object, TAINTS).filter((stored) => {
    const taint = taintSchema.safeParse(stored).data;
    return !taint || !edits.some(({ id }) => id === taintId(taint));
  });
  return kept.length + added.length > 0 ? [...kept, ...added] : undefined;
}

/** The same edits, made from the node as it is now. */
function rebased(change: EditNode, { node }: NodeTarget, edits: Record<Field, EntryEdit[]>): EditNode {
  const only = ({ labels = {}, taints = [] }: NodeMetadata): NodeMetadata => ({
    labels: Object.fromEntries(
      Object.entries(labels).filter(([key]) => edits.labels.some(({ id }) => id === key)),
    ),
    taints: taints.filter((taint) => edits.taints.some(({ id }) => id === taintId(taint))),
  });
  return { ...change, from: only(node), to: only(change.to) };
}

export function planEditNode(change: EditNode, node: Target['node']): Plan {
  const title = `Change ${change.node}`;
  if (!node)
    return refusedPlan(title, { kind: 'gone', message: `There is no node ${change.node} any more.` });
  const target = { name: node.name, node };
  const plan = emptyPlan(title, `Changed ${node.name}`);
  const edits = { labels: editsOf('labels', change, node), taints: editsOf('taints', change, node) };
  describe(plan, 'labels', edits.labels, target);
  describe(plan, 'taints', edits.taints, target);
  if (plan.conflicts.length > 0) return { ...plan, override: rebased(change, target, edits) };

  const wanted = new Map(change.to.taints?.map((taint) => [taintId(taint), taint]));
  const added = edits.taints.flatMap(({ id }) => wanted.get(id) ?? []);
  const problems = {
    labels: edits.labels.flatMap(({ id, mine }) =>
      mine === undefined ? [] : labelProblems({ key: id, value: mine }),
    ),
    taints: added.map(taintProblems),
  };
  for (const [field, list] of Object.entries(problems)) {
    for (const message of list.flatMap(({ key, value }) => key ?? value ?? []))
      plan.blockers.push({ kind: 'invalid', field, message });
  }
  if (plan.blockers.length > 0 || plan.fields.length === 0) return plan;

  const changes = edits.labels.map(({ id, mine }): Edit => [['metadata', 'labels', id], mine]);
  if (edits.taints.length > 0) changes.push([TAINTS, taintsAfter(target, edits.taints, added)]);
  // The patch holds the whole list of taints, and one that a controller adds is no reason for a new review.
  plan.writes = editing('workload', node.object, changes, { essence: edits });
  plan.notes.push({
    kind: 'one-node',
    message: 'This is for one node, and is lost when the node is re-created.',
  });
  return plan;
}
