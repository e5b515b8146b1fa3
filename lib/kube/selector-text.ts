/** A label selector as `kubectl --selector` takes it. */
import { z } from 'zod';
import { unquoted } from '@/lib/base/text';
import { labelKeyProblem, labelValueProblem } from './names';
import type { Requirement } from './node-terms';
import type { Selector } from './selector';

const LONGEST = 2_000;
/** Commas inside brackets separate values, and not requirements. */
const REQUIREMENTS = /(?:[^,(]|\([^()]*\)|\()+/g;
const OPERATORS: Record<string, string> = { '=': 'In', '==': 'In', '!=': 'NotIn', in: 'In', notin: 'NotIn' };

function toRequirement(text: string): Requirement | undefined {
  const [, negated, alone] = /^(!\s*)?([^\s=!()]+)$/.exec(text) ?? [];
  if (alone) return { key: alone, operator: negated ? 'DoesNotExist' : 'Exists' };
  const [, key, sign = '', values = ''] =
    /^([^\s=!]+)\s*(==?|!=)(.*)$/.exec(text) ?? /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(text) ?? [];
  const operator = OPERATORS[sign];
  return key && operator ? { key, operator, values: values.split(',').map(unquoted) } : undefined;
}

/** An empty text selects everything. */
export const selectorSchema = z
  .string()
  .max(LONGEST, `A selector can have ${LONGEST} characters at most.`)
  .transform((text, context): Selector => {
    const parts = (unquoted(text).match(REQUIREMENTS) ?? []).map((part) => part.trim()).filter(Boolean);
    return parts.flatMap((part) => {
      const requirement = toRequirement(part);
      const problem = requirement
        ? (labelKeyProblem(requirement.key) ?? requirement.values?.map(labelValueProblem).find(Boolean))
        : `"${part}" is not a requirement. Write it like env=staging, tier!=edge or region in (east, west).`;
      if (problem) context.addIssue(problem);
      return requirement ?? [];
    });
  });
