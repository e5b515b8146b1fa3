/** Terms that no node could ever satisfy, whatever its labels. */
import { requirementHolds, type NodeTerm, type Requirement } from '@/lib/kube/node-terms';

/** No label has this value, so it stands for all that no expression names. */
const ANY_OTHER = 'any other';

export function testsSameKey(a: Requirement, b: Requirement): boolean {
  return a.key === b.key && a.field === b.field;
}

/** Whether some value of one label, or its absence, meets all of these. Only a few values can tell. */
function canHold(requirements: Requirement[]): boolean {
  const named = requirements.flatMap(({ values = [] }) => values);
  // NotIn can take out at most as many numbers as are named.
  const pastBounds = requirements.flatMap(({ operator, values: [bound = ''] = [] }) => {
    const direction = { Gt: 1, Lt: -1 }[operator];
    if (!direction || !/^\d+$/.test(bound)) return [];
    return named.map((_, step) => String(BigInt(bound) + BigInt(direction * (step + 1))));
  });
  return [undefined, ANY_OTHER, ...named, ...pastBounds].some((value) =>
    requirements.every((requirement) =>
      requirementHolds(requirement, {
        name: value ?? ANY_OTHER,
        labels: value === undefined ? {} : { [requirement.key]: value },
      }),
    ),
  );
}

/** The expressions of a term that rule each other out. None, if some node could satisfy it. */
export function contradictionIn(term: NodeTerm): Requirement[] {
  const byKey = term.map((one) => term.filter((other) => testsSameKey(one, other)));
  return byKey.find((requirements) => requirements.length > 1 && !canHold(requirements)) ?? [];
}
