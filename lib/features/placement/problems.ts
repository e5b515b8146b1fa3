/** Why a rule cannot be saved. */
import { labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import type { Path } from '@/lib/base/path';
import { OPERATORS, takesValues } from '@/lib/kube/selector';
import { TAINT_EFFECTS } from '@/lib/kube/taints';
import type { Requirement } from '@/lib/kube/node-terms';
import type { Toleration } from '@/lib/kube/tolerations';
import { hasExpressions, type Rule, type Term } from './rule';

export type Level = 'namespace' | 'workload';

export interface Problem {
  /** Inside the rule. An expression is at `required.0.1`. */
  path: Path;
  message: string;
}

export const NO_EXPRESSION = 'This term has no expression. Add one, or remove the term.';

function keyProblem({ key, field }: Requirement): string | undefined {
  if (field) return key === 'metadata.name' ? undefined : 'The only field is metadata.name.';
  return key ? labelKeyProblem(key) : 'Give a label key.';
}

function operatorProblem({ operator, field }: Requirement): string | undefined {
  const known = field ? ['In', 'NotIn'] : [...OPERATORS, 'Gt', 'Lt'];
  return known.includes(operator) ? undefined : `"${operator}" is no operator. Use ${known.join(', ')}.`;
}

function valuesProblem({ operator, values = [], field }: Requirement): string | undefined {
  if (field) return values.length === 1 ? undefined : "Give one node's name.";
  if (!takesValues(operator)) return values.length > 0 ? `${operator} takes no values.` : undefined;
  if (operator === 'Gt' || operator === 'Lt') {
    return values.length === 1 && /^\d+$/.test(values.join()) ? undefined : 'Give one whole number.';
  }
  return values.length === 0 ? 'Give at least one value.' : values.map(labelValueProblem).find(Boolean);
}

function found(path: Path, messages: Record<string, string | false | undefined>): Problem[] {
  return Object.entries(messages).flatMap(([part, message]) =>
    message ? { path: [...path, part], message } : [],
  );
}

function termProblems(term: Term, path: Path): Problem[] {
  if (!hasExpressions(term)) return [{ path, message: NO_EXPRESSION }];
  return term.flatMap((requirement, index) =>
    found([...path, index], {
      key: keyProblem(requirement),
      operator: operatorProblem(requirement),
      values: !operatorProblem(requirement) && valuesProblem(requirement),
    }),
  );
}

function tolerationProblems(toleration: Toleration, index: number): Problem[] {
  const { key, operator = 'Equal', value = '', effect, tolerationSeconds } = toleration;
  return found(['tolerations', index], {
    key: key ? labelKeyProblem(key) : operator !== 'Exists' && 'Give a key, or the operator Exists.',
    operator: !['Equal', 'Exists'].includes(operator) && 'Use Equal or Exists.',
    value: operator === 'Exists' ? !!value && 'Exists takes no value.' : labelValueProblem(value),
    effect:
      !!effect && !TAINT_EFFECTS.some((known) => known === effect) && `Use ${TAINT_EFFECTS.join(', ')}.`,
    tolerationSeconds:
      tolerationSeconds !== undefined && effect !== 'NoExecute' && 'This needs the effect NoExecute.',
  });
}

export function ruleProblems(
  { required, preferred, replace, tolerations, skipDaemonSets }: Rule,
  level: Level,
): Problem[] {
  return [
    ...required.flatMap((term, index) => termProblems(term, ['required', index])),
    ...preferred.flatMap(({ weight, term }, index) => [
      ...found(['preferred', index], {
        weight:
          !(Number.isInteger(weight) && weight >= 1 && weight <= 100) && 'Give a whole number from 1 to 100.',
      }),
      ...termProblems(term, ['preferred', index]),
    ]),
    ...found([], {
      replace:
        replace &&
        level === 'namespace' &&
        "Only a workload can replace its namespace's terms. There is no cluster-wide level above a namespace.",
      skipDaemonSets:
        skipDaemonSets &&
        level === 'workload' &&
        "Only a namespace's rule can leave DaemonSets out. For one workload, use replace.",
    }),
    ...tolerations.flatMap(tolerationProblems),
  ];
}

/** Names the place as a document has it: `scheduling.nodeAffinity.required.0`. */
export function describeProblem({ path, message }: Problem): string {
  const [list, index, expression, part] = path;
  if (list === 'tolerations' || list === 'skipDaemonSets') return `scheduling.${path.join('.')}: ${message}`;
  return typeof expression === 'number'
    ? `scheduling.nodeAffinity.${list}.${index}, ${part} of expression ${expression + 1}: ${message}`
    : `scheduling.nodeAffinity.${path.join('.')}: ${message}`;
}
