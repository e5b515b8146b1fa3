/** A drain's plan cordons its nodes and leaves a record on each. The evictions follow, in `server/changes/nodes/drain`. */
import { encodeStored } from '@/lib/base/stored';
import {
  EVICTION_RISKS,
  KUBECTL_DRAIN_FLAGS,
  risksOf,
  unacceptedRisks,
  whyItStays,
} from '@/lib/kube/drain-filters';
import { DRAIN, isUnderWay, type DrainPermissions, type DrainRecord } from '@/lib/kube/drain-record';
import type { Pod } from '@/lib/kube/pod';
import { blocker, note, warning } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import { schedulingRow } from '@/lib/features/nodes/describe';
import { drainOf, isDraining } from '@/lib/features/nodes/drain-progress';
import type { DrainGroup, DrainNodes, StartMaintenance } from '@/lib/features/nodes/schemas';
import {
  existingNodes,
  nodeSubjects,
  proposeFor,
  type ExistingNode,
  type PodsOnNodes,
  type SelectedNode,
} from './selection';
import { annotationPath, patchWrites, UNSCHEDULABLE, type PathEdit } from './writes';

/** Who asks for which change, and when. The records on a Node carry this. */
export interface ChangeStamp {
  changeId: string;
  by: string;
  now: number;
}

export interface DrainInput extends ChangeStamp {
  podsOnNodes: PodsOnNodes;
}

export type DrainingChange = DrainNodes | DrainGroup | StartMaintenance;

/** Warns of the pods that the drain would leave behind, and offers a box that lets it evict them. */
function addPodFindings(
  { plan, alternatives }: Proposal<DrainingChange>,
  change: DrainingChange,
  queue: ExistingNode[],
  pods: Pod[],
): void {
  const { consent = {} } = change;
  const nodesOf = (some: Pod[]): Subject[] =>
    nodeSubjects(...queue.filter(({ name }) => some.some(({ node }) => node === name)));
  for (const risk of EVICTION_RISKS) {
    const atRisk = pods.filter((pod) => risksOf(pod).includes(risk));
    if (atRisk.length === 0) continue;
    const checked = !!consent[risk];
    // Once the operator agrees, foresight names what is lost.
    if (!checked) plan.findings.push(warning(risk, nodesOf(atRisk), { pods: atRisk.map(qualifiedName) }));
    alternatives.options.push({
      kind: 'accept-eviction-risk',
      subjects: nodesOf(atRisk),
      params: { risk },
      checked,
      toggled: { ...change, consent: { ...consent, [risk]: !checked } },
    });
  }
  const staying = pods.filter(whyItStays);
  if (staying.length > 0)
    plan.findings.push(note('pods-stay/drain', nodesOf(staying), { pods: staying.map(qualifiedName) }));
}

/** Adds the findings, options and impact of draining the nodes of `queue`, in that order. */
export function assessDrain(
  proposal: Proposal<DrainingChange>,
  change: DrainingChange,
  queue: ExistingNode[],
  { podsOnNodes, changeId, now }: DrainInput,
): void {
  const { findings } = proposal.plan;
  for (const { node } of queue) {
    if (node.drain && isDraining(node, now) && node.drain.id !== changeId)
      findings.push(blocker('already-draining', nodeSubjects(node), { by: node.drain.by }));
    if (!node.ready) findings.push(warning('not-ready/drain', nodeSubjects(node), {}));
  }
  if ('forbidden' in podsOnNodes) {
    findings.push(blocker('pods-unknown/drain', nodeSubjects(...queue), { message: podsOnNodes.forbidden }));
    return;
  }
  const podsOn = ({ name }: ExistingNode): Pod[] => podsOnNodes.pods.filter(({ node }) => node === name);
  const isLeft = (pod: Pod): boolean => unacceptedRisks(pod, change.consent ?? {}).length > 0;
  addPodFindings(proposal, change, queue, queue.flatMap(podsOn));
  proposal.impact.disruptions = queue.map((queued) => ({
    node: queued.name,
    how: 'drain',
    spares: podsOn(queued)
      .filter(isLeft)
      .map(({ uid }) => uid),
  }));
  if (queue.length > 1) findings.push(note('one-at-a-time', nodeSubjects(...queue), {}));
}

/** Cordons a node and queues it, together with `edits`. An earlier apply of this change may have done that. */
export function enqueueWrites(
  { name, node }: ExistingNode,
  queue: ExistingNode[],
  { consent = {}, edits = [] }: { consent?: DrainPermissions; edits?: PathEdit[] },
  { changeId, by, now }: ChangeStamp,
): Write[] {
  if (node.drain?.id === changeId) return [];
  const agreed = { id: changeId, by, consent, queue: queue.map((queued) => queued.name) };
  const moment = new Date(now).toISOString();
  const record: DrainRecord = {
    ...agreed,
    startedAt: moment,
    heartbeatAt: moment,
    phase: 'queued',
    gone: 0,
    pods: [],
  };
  const flags = EVICTION_RISKS.filter((risk) => consent[risk]).map((risk) => KUBECTL_DRAIN_FLAGS[risk]);
  return patchWrites(
    'workload',
    node.object,
    [...edits, [UNSCHEDULABLE, true], [annotationPath(DRAIN.key), encodeStored(DRAIN, record)]],
    { digestContent: agreed, command: ['drain', name, '--ignore-daemonsets', ...flags] },
  );
}

export function planDrain(
  change: DrainNodes | DrainGroup,
  selection: SelectedNode[],
  input: DrainInput,
): Proposal<DrainingChange> {
  const proposal = proposeFor<DrainingChange>('drain-nodes', selection);
  const { plan, summary } = proposal;
  const queue = existingNodes(plan, selection);
  assessDrain(proposal, change, queue, input);
  summary.fields = queue.map(({ name, node }) =>
    schedulingRow(name, node.cordoned ? 'cordoned' : 'schedulable', 'drained'),
  );
  plan.writes = queue.flatMap((queued) => enqueueWrites(queued, queue, change, input));
  return proposal;
}

/** `selection` has all nodes of the drains with these IDs, since a drain is cancelled whole. */
export function planCancelDrain(
  ids: string[],
  selection: SelectedNode[],
  { by, now }: ChangeStamp,
): Proposal {
  const open = selection.flatMap(({ name, node }) => {
    const status = node && drainOf(node, now)?.status;
    const unfinished = isUnderWay(status) || status === 'interrupted';
    return unfinished && node?.drain && ids.includes(node.drain.id) ? { name, node, drain: node.drain } : [];
  });
  const proposal = proposeFor('cancel-drain', open.length > 0 ? open : selection);
  const { plan, summary } = proposal;
  for (const { name, node, drain } of open) {
    const cancelled: DrainRecord = { ...drain, phase: 'cancelled', cancelledBy: by };
    summary.fields.push({ label: name, before: drain.phase, after: cancelled.phase });
    plan.writes.push(
      ...patchWrites('workload', node.object, [[annotationPath(DRAIN.key), encodeStored(DRAIN, cancelled)]], {
        digestContent: drain.id,
        // The runner may have seen it and stopped, so it cannot be taken back.
        commits: true,
      }),
    );
  }
  plan.findings.push(
    note(open.length > 0 ? 'cancel/stops-evictions' : 'cancel/no-drain', summary.action.subjects, {}),
  );
  return proposal;
}
