/** A rule as the editor's fields hold it. */
import type { StringMap } from '@/lib/kube/object';
import { takesValues } from '@/lib/kube/selector';
import type { NodeTerm, Requirement } from '@/lib/kube/node-terms';
import type { Toleration } from '@/lib/kube/tolerations';
import { cleanInput } from '@/lib/base/text';
import { ruleProblems, type Level, type Problem } from './problems';
import { EVERY_NODE, hasExpressions, type Rule, type Term } from './rule';

export interface ExpressionValues {
  key: string;
  operator: string;
  /** With commas between them. */
  values: string;
  field: boolean;
}

export interface TermValues {
  expressions: ExpressionValues[];
  weight: string;
  /** How a term that came without expressions was written. */
  stored: '' | 'empty-selector' | 'empty-list';
}

export type TermList = 'required' | 'preferred';

export interface FormValues extends Record<TermList, TermValues[]> {
  replace: boolean;
  skipDaemonSets: boolean;
  tolerations: Toleration[];
  convert: StringMap;
}

export const BLANK_EXPRESSION: ExpressionValues = { key: '', operator: 'In', values: '', field: false };
export const BLANK_TERM: TermValues = { expressions: [BLANK_EXPRESSION], weight: '50', stored: '' };

/** A label may have the empty value, as roles do, and that has to show. */
export const formatValue = (value: string): string => value || '""';

export function parseValues(text: string): string[] {
  return cleanInput(text)
    .replace(/^[([]|[)\]]$/g, '')
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((word) => word.replace(/^["'“‘](.*)["'”’]$/, '$1'));
}

export function toTermValues(term: Term, weight = BLANK_TERM.weight): TermValues {
  if (!hasExpressions(term))
    return { expressions: [], weight, stored: term === EVERY_NODE ? 'empty-selector' : 'empty-list' };
  const expressions = term.map(({ key, operator, values = [], field }) => ({
    key,
    operator,
    values: values.map(formatValue).join(', '),
    field: !!field,
  }));
  return { expressions, weight, stored: '' };
}

export function toFormValues(
  { required, preferred, replace, tolerations, skipDaemonSets }: Rule,
  convert: StringMap = {},
): FormValues {
  return {
    required: required.map((term) => toTermValues(term)),
    preferred: preferred.map(({ term, weight }) => toTermValues(term, String(weight))),
    replace,
    skipDaemonSets: !!skipDaemonSets,
    tolerations,
    convert,
  };
}

/** The rows that say something, in the order of a pod's term: labels, then fields. */
function filledRows({ expressions }: TermValues): ExpressionValues[] {
  return expressions
    .filter(({ key, values }) => cleanInput(key + values))
    .toSorted((a, b) => Number(a.field) - Number(b.field));
}

function toRequirement({ key, operator, values: text, field }: ExpressionValues): Requirement {
  const values = takesValues(operator) ? parseValues(text) : [];
  return { key: cleanInput(key), operator, ...(values.length > 0 && { values }), ...(field && { field }) };
}

export function toNodeTerm(term: TermValues): NodeTerm {
  return filledRows(term).map(toRequirement);
}

export function toTerm(term: TermValues): Term {
  return term.stored === 'empty-selector' && filledRows(term).length === 0 ? EVERY_NODE : toNodeTerm(term);
}

/** Added, and not yet filled in. */
export function isBlank(term: TermValues): boolean {
  return !term.stored && filledRows(term).length === 0;
}

export function toRule({ required, preferred, replace, tolerations, skipDaemonSets }: FormValues): Rule {
  return {
    required: required.map(toTerm),
    preferred: preferred.map((term) => ({ weight: Number(cleanInput(term.weight)), term: toNodeTerm(term) })),
    replace,
    tolerations,
    ...(skipDaemonSets && { skipDaemonSets }),
  };
}

/** The rule's problems, each with the field at which it shows. */
export function formProblems(values: FormValues, level: Level): (Problem & { field: (string | number)[] })[] {
  return ruleProblems(toRule(values), level).map((problem) => {
    const [list = '', index = 0, expression, part = ''] = problem.path;
    const term = list === 'required' || list === 'preferred' ? values[list][Number(index)] : undefined;
    if (!term || expression === 'weight') return { ...problem, field: [...problem.path] };
    const row = typeof expression === 'number' && filledRows(term)[expression];
    return {
      ...problem,
      field: row
        ? [list, index, 'expressions', term.expressions.indexOf(row), part]
        : [list, index, 'stored'],
    };
  });
}
