/** A drain's plan cordons its nodes and leaves a record on each. The evictions follow, in `server/drain`. */
import type { Plan, Write } from '@/lib/changes/plan';
import { RISK_NAMES, RISKS, risksOf, whyItIsLeft, whyItStays } from '@/lib/drain/filters';
import { drainOf, isDraining } from '@/lib/drain/progress';
import { DRAIN, isUnderWay, type Consent, type DrainRecord } from '@/lib/drain/record';
import type { Pod } from '@/lib/kube/pod';
import { encodeStored } from '@/lib/stored';
import { count, nameList } from '@/lib/text';
import type { DrainNodes, StartMaintenance } from './schemas';
import {
  annotationPath,
  editing,
  planFor,
  UNSCHEDULABLE,
  withNodes,
  type Edit,
  type NodeTarget,
  type Occasion,
  type Target,
} from './target';

/** All pods of the targets, or why they could not be listed. */
export type Residents = { pods: Pod[] } | { unknown: string };

export interface DrainInput extends Occasion {
  residents: Residents;
}

const MOST_NAMES = 20;

export function podNames(pods: Pod[]): string {
  return nameList(
    pods.map(({ namespace, name }) => `${namespace}/${name}`),
    MOST_NAMES,
  );
}

function askConsent(plan: Plan, change: DrainNodes | StartMaintenance, pods: Pod[]): void {
  const { consent = {} } = change;
  plan.choices = [];
  for (const risk of RISK_NAMES) {
    const exposed = pods.filter((pod) => risksOf(pod).includes(risk));
    if (exposed.length === 0) continue;
    const checked = !!consent[risk];
    const { cost, label } = RISKS[risk];
    const left = `${exposed.length > 1 ? 'They are' : 'It is'} left on the node until you agree.`;
    // Once the operator agrees, the forecast names what is lost.
    if (!checked) plan.warnings.push({ kind: risk, message: `${podNames(exposed)} would ${cost}. ${left}` });
    plan.choices.push({ label, checked, toggled: { ...change, consent: { ...consent, [risk]: !checked } } });
  }
  const skipped = pods.filter(whyItStays);
  if (skipped.length > 0)
    plan.notes.push({
      kind: 'pods-stay',
      message: `DaemonSet and mirror pods are skipped: ${podNames(skipped)}.`,
    });
}

/** What the review says about draining `targets`, in their order. */
export function describeDraining(
  plan: Plan,
  change: DrainNodes | StartMaintenance,
  targets: NodeTarget[],
  { residents, changeId, now }: DrainInput,
): void {
  for (const { name, node } of targets) {
    if (isDraining(node, now) && node.drain?.id !== changeId) {
      const message = `${node.drain?.by} is draining ${name} already. Wait for that drain, or cancel it.`;
      plan.blockers.push({ kind: 'already-draining', message });
    }
    if (!node.ready) {
      const message = `${name} is NotReady. Until its kubelet confirms that its pods have stopped, the drain will wait.`;
      plan.warnings.push({ kind: 'not-ready', message });
    }
  }
  if ('unknown' in residents) {
    const message = `A drain has to see the pods of every namespace, and that access is missing. ${residents.unknown}`;
    plan.blockers.push({ kind: 'pods-unknown', message });
    return;
  }
  const podsOn = ({ name }: Target): Pod[] => residents.pods.filter(({ node }) => node === name);
  askConsent(plan, change, targets.flatMap(podsOn));
  plan.disrupts = targets.map((target) => ({
    node: target.name,
    how: 'drain',
    spares: podsOn(target).flatMap((pod) => (whyItIsLeft(pod, change.consent ?? {}) ? pod.uid : [])),
  }));
  if (targets.length > 1) {
    const message = `All ${count(targets.length, 'node')} are cordoned now, then drained one at a time.`;
    plan.notes.push({ kind: 'one-at-a-time', message });
  }
}

/** Cordons a node and queues it, together with `edits`. An earlier apply of this change may have done that. */
export function queueing(
  { name, node }: NodeTarget,
  queue: NodeTarget[],
  { consent = {}, edits = [] }: { consent?: Consent; edits?: Edit[] },
  { changeId, by, now }: Occasion,
): Write[] {
  if (node.drain?.id === changeId) return [];
  const agreed = { id: changeId, by, consent, queue: queue.map((target) => target.name) };
  const moment = new Date(now).toISOString();
  const record: DrainRecord = {
    ...agreed,
    startedAt: moment,
    heartbeatAt: moment,
    phase: 'queued',
    gone: 0,
    pods: [],
  };
  const flags = RISK_NAMES.flatMap((risk) => (consent[risk] ? RISKS[risk].flag : []));
  return editing(
    'workload',
    node.object,
    [...edits, [UNSCHEDULABLE, true], [annotationPath(DRAIN.key), encodeStored(DRAIN, record)]],
    { essence: agreed, command: ['drain', name, '--ignore-daemonsets', ...flags] },
  );
}

export function planDrain(change: DrainNodes, targets: Target[], input: DrainInput): Plan {
  const plan = planFor(targets, 'Drain', 'Draining');
  const queue = withNodes(plan, targets);
  describeDraining(plan, change, queue, input);
  plan.fields = queue.map(({ name, node }) => ({
    label: name,
    before: node.cordoned ? 'cordoned' : 'takes new pods',
    after: 'cordoned and drained',
  }));
  plan.writes = queue.flatMap((target) => queueing(target, queue, change, input));
  return plan;
}

/** `targets` are all nodes of the drains with these IDs, since a drain is cancelled whole. */
export function planCancelDrain(ids: string[], targets: Target[], { by, now }: Occasion): Plan {
  const open = targets.flatMap(({ name, node }) => {
    const status = node && drainOf(node, now)?.status;
    const unfinished = isUnderWay(status) || status === 'interrupted';
    return unfinished && node?.drain && ids.includes(node.drain.id) ? { name, node, drain: node.drain } : [];
  });
  const plan = planFor(open.length > 0 ? open : targets, 'Cancel the drain of', 'Cancelled the drain of');
  for (const { name, node, drain } of open) {
    const record = encodeStored(DRAIN, { ...drain, phase: 'cancelled', cancelledBy: by });
    plan.fields.push({ label: name, before: drain.phase, after: 'cancelled' });
    plan.writes.push(
      ...editing('workload', node.object, [[annotationPath(DRAIN.key), record]], {
        essence: drain.id,
        // The runner may have seen it and stopped, so it cannot be taken back.
        commits: true,
      }),
    );
  }
  const message =
    open.length > 0
      ? 'No more pods are evicted. Those already evicted do not come back, and nothing is uncordoned.'
      : 'No drain is under way.';
  plan.notes.push({ kind: 'cancel', message });
  return plan;
}
