/** A rule as Styrmin's configs have it: in the JSON view, in files and in annotations. */
import { z } from 'zod';
import { isFields, type Fields } from '@/lib/base/path';
import { OPERATORS } from '@/lib/kube/selector';
import { TAINT_EFFECTS } from '@/lib/kube/taints';
import type { NodeTerm, Requirement } from '@/lib/kube/node-terms';
import { tolerationsOf } from '@/lib/kube/tolerations';
import { cleanInput, nameList } from '@/lib/base/text';
import { narrowed, selectorTerm } from './resolve';
import { EVERY_NODE, NO_CLUSTER_LEVEL, NO_RULE, type Rule, type Term } from './rule';

/** `NOT_IN` is `NotIn`, and `match_labels` is `matchLabels`. */
function spelled(word: string, known: readonly string[]): string {
  const bare = (name: string): string => name.replace(/[_ -]/g, '').toLowerCase();
  return known.find((name) => bare(name) === bare(word)) ?? word;
}

const text = z.string('Give text.').transform(cleanInput);
const oneOf = (known: readonly string[]): z.ZodType<string> => text.transform((word) => spelled(word, known));
const list = <Item>(item: z.ZodType<Item>): z.ZodOptional<z.ZodType<Item[]>> =>
  z.array(item, 'Give a list.').optional();
const flag = z.union([z.boolean(), z.stringbool()], 'Give true or false.').optional();
const wholeNumber = z.coerce.number('Give a whole number.').int('Give a whole number.');

/** What is left out is cleared, so a misspelt field must not pass for a missing one. Null counts as missing. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  const error = (issue: z.core.$ZodRawIssue): string => {
    if (issue.code !== 'unrecognized_keys') return `Give an object with the fields ${known.join(', ')}.`;
    if (issue.keys.some((key) => /^cluster/i.test(key))) return NO_CLUSTER_LEVEL;
    return `Placement does not read ${nameList(issue.keys.map((key) => `"${key}"`))}. The fields here are ${known.join(', ')}.`;
  };
  const tidy = (input: unknown): unknown =>
    isFields(input)
      ? Object.fromEntries(
          Object.entries(input).flatMap(([key, value]) =>
            value === null ? [] : [[spelled(key, known), value]],
          ),
        )
      : input;
  return z.preprocess(tidy, z.strictObject(shape, { error }));
}

const labels = z
  .record(text, text, 'Give labels as an object, such as {"tier": "shop"}.')
  .transform(selectorTerm);

const requirement = fields({
  key: text,
  operator: oneOf([...OPERATORS, 'Gt', 'Lt']),
  values: list(text),
}).transform(({ values = [], ...rest }): Requirement => ({ ...rest, ...(values.length > 0 && { values }) }));

const term = fields({
  topologyKey: z.unknown().optional(),
  labelSelector: fields({ matchLabels: labels.optional(), matchExpressions: list(requirement) }).optional(),
  matchFields: list(requirement),
}).transform(({ labelSelector: { matchLabels = [], matchExpressions } = {}, matchFields = [] }): Term => {
  const names = matchFields.map((each): Requirement => ({ ...each, field: true }));
  const all = [...matchLabels, ...(matchExpressions ?? []), ...names];
  return all.length > 0 || matchExpressions ? all : EVERY_NODE;
});

const preference = fields({ weight: wholeNumber, term }).transform(({ weight, term: given }) => ({
  weight,
  term: given === EVERY_NODE ? [] : given,
}));

const toleration = fields({
  key: text.optional(),
  operator: oneOf(['Equal', 'Exists']).optional(),
  value: text.optional(),
  effect: oneOf(TAINT_EFFECTS).optional(),
  tolerationSeconds: wholeNumber.optional(),
});

export const schedulingSchema = fields({
  nodeAffinity: fields({
    required: list(term),
    preferred: list(preference),
    replace: flag,
  }).optional(),
  tolerations: list(toleration),
  skipDaemonSets: flag,
}).transform(
  ({
    nodeAffinity: { required = [], preferred = [], replace = false } = {},
    skipDaemonSets,
    ...podSpec
  }): Rule => ({
    required,
    preferred,
    replace,
    tolerations: tolerationsOf(podSpec),
    ...(skipDaemonSets && { skipDaemonSets }),
  }),
);

const PAIR = /^\s*([^=!\s]+)\s*==?\s*([^=\s]*)\s*$/;

/** `tier=shop,disk=ssd`, or the map that a pod has. */
const legacySelector = z.unknown().transform((input, context): NodeTerm => {
  const pairs = isFields(input)
    ? Object.entries(input).map((entry) => entry.join('='))
    : cleanInput(String(input)).split(',');
  return pairs
    .filter((pair) => pair.trim())
    .flatMap((pair) => {
      const [, key, value = ''] = PAIR.exec(pair) ?? [];
      if (!key) context.addIssue(`"${pair}" is no label. Give key=value pairs with commas between them.`);
      return key ? selectorTerm({ [key]: value }) : [];
    });
});

export const documentSchema = fields({
  scheduling: schedulingSchema.optional(),
  nodeSelector: legacySelector.optional(),
}).transform(({ scheduling = NO_RULE, nodeSelector = [] }): Rule => ({
  ...scheduling,
  required: narrowed(scheduling.required, nodeSelector),
}));

/** A term as a pod has it. */
export function toSelectorTerm(requirements: NodeTerm): {
  matchExpressions?: Fields[];
  matchFields?: Fields[];
} {
  const pick = (isField: boolean): Fields[] =>
    requirements.flatMap(({ field, ...rest }) => (!!field === isField ? rest : []));
  const [matchExpressions, matchFields] = [pick(false), pick(true)];
  return {
    ...(matchExpressions.length > 0 && { matchExpressions }),
    ...(matchFields.length > 0 && { matchFields }),
  };
}

function toTermDocument(given: Term): Fields {
  if (given === EVERY_NODE) return { topologyKey: '', labelSelector: {} };
  const { matchExpressions = [], ...rest } = toSelectorTerm(given);
  return { topologyKey: '', labelSelector: { matchExpressions }, ...rest };
}

export function toScheduling({ required, preferred, replace, tolerations, skipDaemonSets }: Rule): Fields {
  const nodeAffinity = {
    required: required.map(toTermDocument),
    preferred: preferred.map(({ weight, term: given }) => ({ weight, term: toTermDocument(given) })),
    replace,
  };
  return {
    nodeAffinity,
    ...(tolerations.length > 0 && { tolerations }),
    ...(skipDaemonSets && { skipDaemonSets }),
  };
}
