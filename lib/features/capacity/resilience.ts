/** Whether the pods survive the sudden loss of any one zone, group or node. */
import { maxBy, sumBy, uniq } from 'es-toolkit';
import { groupBy, remembered } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import { compareNames } from '@/lib/base/text';
import { variationOf } from '@/lib/foresight/simulation/variation';
import { subjectKey, workloadOf } from '@/lib/foresight/subjects';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { budgetFinder, type BudgetFinder } from '@/lib/kube/budgets';
import { zoneOf } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import type { Subject } from '@/lib/plan/subject';
import { priorityOf } from '@/lib/scheduling/pod';
import { SMALL_CLUSTER, type Scheduler } from '@/lib/scheduling/scheduler';
import { Losses, movablePodsOn, type Outcome, type StrandedPods } from './loss';
import { likenessOf, MOST_STRANDED } from './placing';
import type { FailureRow, OneZone, StrandedWorkload } from './view';
import { describeStranded } from './wording';

/** In looks at a node. Beyond it, the failures that are left stay unchecked. */
const WORK_LIMIT = 30_000_000;
/** The order of the pods is left to chance. So many orders are tried, for this many nodes between them. */
const MOST_ORDERS = 16;
const NODES_FOR_ORDERS = 2 * SMALL_CLUSTER;

export interface GroupNodes {
  name: string;
  kind: string;
  isControlPlane: boolean;
  nodes: string[];
}

type Failure = Pick<FailureRow, 'kind' | 'name'> & { lost: string[] };

interface Workload {
  subject: Subject;
  /** For each of its pods, the node. */
  nodes: string[];
  isJob: boolean;
}

export class Resilience {
  readonly rows: FailureRow[] = [];
  readonly oneZone: OneZone[] = [];
  private readonly workloads = new Map<string, Workload>();
  private readonly byOwner = new Map<string, Workload>();
  /** By the node of their first pod. A workload can lose all its pods only with that node. */
  private readonly workloadsByNode = new Map<string, Workload[]>();
  /** The nodes with a pod that asks for something that the model does not know. */
  private readonly uncheckedNodes = new Set<string>();
  private readonly losses: Losses;
  private readonly budgetsOf: BudgetFinder;
  private lowestPriority = Infinity;

  constructor(
    private readonly view: WorkloadView,
    private readonly scheduler: Scheduler,
    private readonly groups: GroupNodes[],
  ) {
    this.losses = new Losses(scheduler);
    this.budgetsOf = budgetFinder(view.budgets);
  }

  /** Fills `oneZone` and then `rows`, which can be read meanwhile. */
  *run(): Steps<void> {
    const { nodes } = this.scheduler.state;
    const checked = new Map<string, boolean>();
    for (const [name, node] of nodes) {
      for (const pod of movablePodsOn(node)) {
        const workload = this.workloadOf(pod);
        if (workload.nodes.push(name) === 1) remembered(this.workloadsByNode, name, () => []).push(workload);
        if (!remembered(checked, likenessOf(pod), () => this.scheduler.unchecked(pod).length === 0))
          this.uncheckedNodes.add(name);
        this.lowestPriority = Math.min(this.lowestPriority, priorityOf(pod));
      }
      yield;
    }
    const zones = groupBy(nodes.keys(), (name) => this.zoneOf(name));
    zones.delete(undefined);
    if (zones.size > 1) this.findOneZone();
    const failures: Failure[] = [
      ...[...zones]
        .map(([name = '', lost]) => ({ kind: 'zone' as const, name, lost }))
        .sort((a, b) => compareNames(a.name, b.name)),
      ...this.groups
        .filter((group) => group.nodes.length > 0)
        .map(({ name, nodes: lost }) => ({ kind: 'group' as const, name, lost })),
      ...[...nodes.keys()].map((name) => ({ kind: 'node' as const, name, lost: [name] })),
    ];
    for (const failure of failures) yield void this.rows.push(yield* this.judge(failure));
  }

  private zoneOf(node: string): string | undefined {
    return zoneOf(this.scheduler.state.nodes.get(node)?.host.labels);
  }

  private workloadOf(pod: Pod): Workload {
    return remembered(this.byOwner, pod.owner?.uid ?? pod.uid, () => {
      const subject = workloadOf(this.view, pod);
      return remembered(this.workloads, subjectKey(subject), () => ({
        subject,
        nodes: [],
        isJob: pod.owner?.kind === 'Job',
      }));
    });
  }

  private findOneZone(): void {
    const several = [...this.workloads.values()].filter(({ nodes, isJob }) => nodes.length > 1 && !isJob);
    for (const { subject, nodes } of [
      ...this.groups.map(({ kind, name, nodes }) => ({ subject: { kind, name }, nodes })),
      ...several,
    ]) {
      const [zone, ...others] = uniq(nodes.map((node) => this.zoneOf(node)));
      if (zone && others.length === 0) this.oneZone.push({ ...subject, zone });
    }
  }

  private *judge({ kind, name, lost }: Failure): Steps<FailureRow> {
    const { scheduler, losses, lowestPriority } = this;
    const preemption = { lowestPriority, budgetsOf: this.budgetsOf };
    const orders = Math.min(
      Math.max(Math.floor(NODES_FOR_ORDERS / scheduler.state.nodes.size), 1),
      MOST_ORDERS,
    );
    const outcomes: Outcome[] = [];
    while (outcomes.length < orders && losses.work < WORK_LIMIT)
      outcomes.push(yield* losses.lose(lost, { variation: variationOf(outcomes.length), preemption }));

    const worst = maxBy(outcomes, (outcome) => sumBy(outcome.stranded, (each) => each.pods.length));
    const affected = this.toWorkloads(worst?.stranded ?? []);
    const stranded = affected.slice(0, MOST_STRANDED);
    const isChecked = !lost.some((node) => this.uncheckedNodes.has(node));
    const isLost = new Set(lost);
    const down = new Set(affected.filter((each) => each.down).map(subjectKey));
    // After a search that ended early, nobody knows which of these run again.
    const interrupted = (worst?.isComplete === false ? [] : lost)
      .flatMap((node) => this.workloadsByNode.get(node) ?? [])
      .filter(({ isJob, nodes }) => !isJob && nodes.every((node) => isLost.has(node)))
      .map(({ subject }) => subject)
      .filter((subject) => !down.has(subjectKey(subject)));
    const members = this.groups.find(({ isControlPlane }) => isControlPlane)?.nodes ?? [];
    return {
      kind,
      name,
      nodes: lost.length,
      survives: worst ? affected.length === 0 : null,
      certain:
        stranded.length > 0 ? outcomes.every((each) => each.stranded.length > 0) : !!worst && isChecked,
      stranded,
      mayStrandMore: worst?.isComplete === false || affected.length > stranded.length,
      interrupted: interrupted.slice(0, MOST_STRANDED),
      losesControlPlane:
        members.length > 0 && 2 * members.filter((each) => isLost.has(each)).length >= members.length,
    };
  }

  private toWorkloads(outcome: StrandedPods[]): StrandedWorkload[] {
    const byWorkload = groupBy(outcome, ({ pods: [first] }) => first && this.workloadOf(first));
    return [...byWorkload].flatMap(([workload, parts]) => {
      if (!workload) return [];
      const [pods, replicas] = [sumBy(parts, (part) => part.pods.length), workload.nodes.length];
      return {
        ...workload.subject,
        pods,
        replicas,
        down: pods >= replicas,
        message: describeStranded(parts[0]?.reason),
      };
    });
  }
}
