import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { termMatches, type Requirement } from '@/lib/kube/node-terms';
import { has, is, manifestOf, requiring, rule } from '@/testing/placement-rules';
import { SEEDED } from '@/testing/properties';
import { contradictionIn } from './contradiction';
import { formatDocument, readDocument } from './document-text';
import { toFormValues, toRule } from './form';
import { placed, targetOf } from './place';
import { allows, narrowed, tooManyPairings, resolve, sameAffinity, selectorTerm } from './resolve';
import { EVERY_NODE, NO_RULE, type Rule } from './rule';
import { widened } from './trouble';
import { describePairings } from './wording';
import { toWorkload } from './workload';

const key = fc.constantFrom('tier', 'disk', 'cores');
const value = fc.constantFrom('a', '2', '8', '');
const name = fc.constantFrom('n1', 'n2');
const onLabel: fc.Arbitrary<Requirement> = fc
  .oneof(
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.uniqueArray(value, { minLength: 1 }),
    }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({ key, operator: fc.constantFrom('Gt', 'Lt'), values: fc.constantFrom(['1'], ['4']) }),
  )
  .map((each) => ({ ...each }));
const onName = fc
  .tuple(fc.constantFrom('In', 'NotIn'), name)
  .map(([operator, node]): Requirement => ({ key: 'metadata.name', operator, values: [node], field: true }));
const term = fc
  .tuple(fc.array(onLabel, { minLength: 1, maxLength: 2 }), fc.array(onName, { maxLength: 1 }))
  .map((parts) => parts.flat());
const preference = fc
  .tuple(fc.integer({ min: 1, max: 100 }), term)
  .map(([weight, each]) => ({ weight, term: each }));
const anyRule = fc
  .record({ required: fc.array(term, { maxLength: 3 }), preferred: fc.array(preference, { maxLength: 2 }) })
  .map(rule);
const labels = fc.dictionary(key, value, { noNullPrototype: true });
const nodes = fc.array(fc.record({ name, labels }), { minLength: 12, maxLength: 12 });

type Node = Parameters<typeof termMatches>[1];
const matches = ({ required }: Rule, node: Node) =>
  required.length === 0 || required.some((each) => each === EVERY_NODE || termMatches(each, node));

describe('for any terms', () => {
  it('a node matches the resolved terms exactly when it matches both levels', () => {
    const outcomes = new Set<string>();
    fc.assert(
      fc.property(anyRule, anyRule, nodes, (namespace, own, all) => {
        const resolved = resolve(namespace, own);
        const replaced = resolve(namespace, { ...own, replace: true });
        for (const node of all) {
          expect(allows(resolved.required, node)).toBe(matches(namespace, node) && matches(own, node));
          expect(allows(replaced.required, node)).toBe(matches(own, node));
          if (namespace.required.length > 0 && own.required.length > 0)
            outcomes.add(`${matches(namespace, node)} ${matches(own, node)}`);
        }
        expect(resolved.preferred).toEqual([...namespace.preferred, ...own.preferred]);
        expect(replaced.preferred).toEqual(own.preferred);
      }),
      SEEDED,
    );
    expect(outcomes.size).toBe(4);
  });

  it("a workload that went through any namespace's rules ends with what it had", () => {
    const under = (object: Parameters<typeof placed>[0], namespace: Rule) =>
      placed(object, targetOf(toWorkload(object), namespace));
    fc.assert(
      fc.property(anyRule, fc.array(anyRule, { maxLength: 3 }), (own, rules) => {
        const original = placed(manifestOf('Deployment', 'web'), {
          affinity: resolve(NO_RULE, own),
          nodeSelector: {},
          tolerations: [],
        });
        expect([...rules, NO_RULE].reduce(under, original)).toEqual(original);
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  it('a converted nodeSelector allows the same nodes', () => {
    fc.assert(
      fc.property(anyRule, labels, nodes, (own, selector, all) => {
        const converted = requiring(...narrowed(own.required, selectorTerm(selector)));
        for (const node of all) {
          const selected = Object.entries(selector).every(([label, wanted]) => node.labels[label] === wanted);
          expect(matches(converted, node)).toBe(selected && matches(own, node));
        }
      }),
      SEEDED,
    );
  });

  it('a term is called a contradiction exactly when no node could match it', () => {
    const everyValue = [undefined, 'other', 'a', '', '0', '2', '3', '5', '8'];
    fc.assert(
      fc.property(fc.array(onLabel, { minLength: 2, maxLength: 4 }), (given) => {
        const onOneKey = given.map((each) => ({ ...each, key: 'k' }));
        const possible = everyValue.some((k) =>
          termMatches(onOneKey, { name: 'n1', labels: k === undefined ? {} : { k } }),
        );
        expect(contradictionIn(onOneKey).length === 0).toBe(possible);
      }),
      SEEDED,
    );
  });

  it('widening lets the workload in, and shuts no node out', () => {
    fc.assert(
      fc.property(anyRule, term, nodes, (namespace, own, all) => {
        const wider = widened(namespace, [own], all);
        const suitable = all.filter((node) => termMatches(own, node));
        expect(suitable.some((node) => matches(wider, node))).toBe(suitable.length > 0);
        expect(all.filter((node) => matches(namespace, node) && !matches(wider, node))).toEqual([]);
      }),
      SEEDED,
    );
  });

  it('the form and the JSON view both give back the rule that they were given', () => {
    fc.assert(
      fc.property(anyRule, (given) => {
        expect(toRule(toFormValues(given))).toEqual(given);
        expect(readDocument(formatDocument(given), 'workload')).toEqual({ rule: given, problems: [] });
      }),
      { ...SEEDED, numRuns: 60 },
    );
  });
});

const [shop, ssd, nvme] = [is('tier', 'shop'), is('disk', 'ssd'), is('disk', 'nvme')];

it('gives the pod every pairing as one term', () => {
  expect(resolve(requiring([shop]), requiring([ssd], [nvme])).required).toEqual([
    [shop, ssd],
    [shop, nvme],
  ]);
});

it('takes 256 pairings and refuses more, unless the workload replaces', () => {
  const many = (length: number) => requiring(...Array.from({ length }, (_, index) => [has(`k${index}`)]));
  expect(tooManyPairings(many(16), many(16))).toBeUndefined();
  const tooMany = { namespaceTerms: 16, workloadTerms: 17 };
  expect(tooManyPairings(many(16), many(17))).toEqual(tooMany);
  expect(describePairings(tooMany)).toContain('272 pairings');
  expect(tooManyPairings(many(16), { ...many(17), replace: true })).toBeUndefined();
});

it.each<[string, Rule, Rule, Requirement[][]]>([
  ['an empty selector alone allows every node', NO_RULE, requiring(EVERY_NODE, [ssd]), []],
  ['an empty list alone allows none', requiring([]), NO_RULE, [[]]],
  ['both are dropped before pairing', requiring(EVERY_NODE, [shop]), requiring([], [ssd]), [[shop, ssd]]],
  ['a level with nothing else leaves the other as it is', requiring([shop]), requiring([]), [[shop]]],
])('stored terms without an expression: %s', (_, namespace, own, required) => {
  expect(resolve(namespace, own).required).toEqual(required);
});

it('sees no change in a new order, but one in a repeated preference', () => {
  const once = [{ weight: 5, term: [ssd] }];
  const affinity = { required: [[shop, is('disk', 'a', 'b')], [nvme]], preferred: once };
  expect(sameAffinity(affinity, { required: [[nvme], [is('disk', 'b', 'a'), shop]], preferred: once })).toBe(
    true,
  );
  expect(sameAffinity(affinity, { ...affinity, preferred: [...once, ...once] })).toBe(false);
});
