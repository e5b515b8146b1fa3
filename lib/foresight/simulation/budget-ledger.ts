/** Disruption budgets as they follow the pods of a simulation. */
import { needsAllowance, type Budget, type BudgetFinder } from '@/lib/kube/budgets';
import type { Pod } from '@/lib/kube/pod';

export class BudgetLedger {
  /** How many more ready pods each budget has than at the start. */
  private readonly gained = new Map<Budget, number>();
  private readonly lifted = new Set<Budget>();

  constructor(readonly budgetsOf: BudgetFinder) {}

  /** For a pod that starts or stops. Only one that is ready counts. */
  count(amount: 1 | -1, pod: Pod): void {
    if (!pod.ready || pod.deleting) return;
    for (const budget of this.budgetsOf(pod)) this.gained.set(budget, this.gainOf(budget) + amount);
  }

  allowed(budget: Budget): number {
    // A budget that cannot tell how many pods to expect allows nothing, however many are ready.
    if (budget.expected === 0) return 0;
    const spare = budget.allowed > 0 ? budget.allowed : Math.min(budget.healthy - budget.required, 0);
    return Math.max(spare + this.gainOf(budget), 0);
  }

  /** The budgets for which the eviction API refuses this pod. It refuses any pod that has more than one. */
  refusing(pod: Pod): Budget[] {
    const budgets = this.budgetsOf(pod).filter((budget) => !this.lifted.has(budget));
    if (budgets.length > 1) return budgets;
    return budgets.filter(
      (budget) =>
        this.allowed(budget) === 0 &&
        needsAllowance(pod, { ...budget, healthy: budget.healthy + this.gainOf(budget) }),
    );
  }

  /** As if the operator had deleted it. */
  lift(budget: Budget): void {
    this.lifted.add(budget);
  }

  private gainOf(budget: Budget): number {
    return this.gained.get(budget) ?? 0;
  }
}
