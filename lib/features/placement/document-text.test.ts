import { expect, it } from 'vitest';
import { has, is, requiring, rule } from '@/testing/placement-rules';
import { readDocument } from './document-text';
import { BLANK_EXPRESSION, BLANK_TERM, formProblems, parseValues, toFormValues } from './form';
import { EVERY_NODE, NO_RULE } from './rule';

const withAffinity = (nodeAffinity: object) => JSON.stringify({ scheduling: { nodeAffinity } }, null, 2);
const withExpression = (expression: object) =>
  withAffinity({ required: [{ labelSelector: { matchExpressions: [expression] } }] });

it("reads a document as Styrmin's configs have it", () => {
  const matchExpressions = [
    { key: 'disk', operator: 'IN', values: ['ssd'] },
    { key: 'zone', operator: 'NOT_IN', values: ['a'] },
    { key: 'gpu', operator: 'EXISTS', values: null },
    { key: 'spot', operator: 'DOES_NOT_EXIST', values: [] },
  ];
  const text = withAffinity({
    required: [
      {
        topologyKey: 'ignored',
        namespaces: null,
        labelSelector: { matchLabels: { tier: 'shop' }, matchExpressions },
      },
    ],
    preferred: [{ weight: 10, term: { topologyKey: '', labelSelector: { matchLabels: { zone: 'b' } } } }],
    replace: true,
  });
  const required = [
    [
      is('tier', 'shop'),
      is('disk', 'ssd'),
      { ...is('zone', 'a'), operator: 'NotIn' },
      has('gpu'),
      { key: 'spot', operator: 'DoesNotExist' },
    ],
  ];
  expect(readDocument(text, 'workload')).toEqual({
    rule: rule({ required, preferred: [{ weight: 10, term: [is('zone', 'b')] }], replace: true }),
    problems: [],
  });
});

it.each([
  ['{ "nodeSelector": "tier=shop" }', requiring([is('tier', 'shop')])],
  ['\uFEFFnodeSelector: " tier = shop, disk==ssd"\r\n', requiring([is('tier', 'shop'), is('disk', 'ssd')])],
  ['nodeSelector: { version: 1.10, gpu: true }', requiring([is('version', '1.10'), is('gpu', 'true')])],
  [
    'scheduling: { node_affinity: { required: [{ label_selector: { match_labels: { a_b: c } } }] } }',
    requiring([is('a_b', 'c')]),
  ],
  ['{\n\t"nodeSelector": "a=b",\n}', requiring([is('a', 'b')])],
  ['{}', NO_RULE],
  ['{ "scheduling": null }', NO_RULE],
])('reads %j', (text, expected) => {
  expect(readDocument(text, 'namespace')).toEqual({ rule: expected, problems: [] });
});

it.each([
  ['', 'write {}'],
  ['[]', 'Give an object with the fields scheduling, nodeSelector'],
  ['{ "scheduling": { "nodeAfinity": {} } }', 'scheduling: Placement does not read "nodeAfinity"'],
  ['{ "cluster": { "nodeSelector": "a=b" } }', 'There is no cluster-wide level'],
  ['{ "nodeSelector": "tier" }', 'nodeSelector: "tier" is no label'],
  [withAffinity({ replace: true }), 'scheduling.nodeAffinity.replace: Only a workload'],
  [
    withAffinity({ preferred: [{ weight: 101, term: { labelSelector: { matchLabels: { a: 'b' } } } }] }),
    'preferred.0.weight: Give a whole number from 1 to 100',
  ],
  [
    withExpression({ key: 'a', operator: 'Equals', values: ['b'] }),
    'required.0, operator of expression 1: "Equals" is no operator',
  ],
  [withExpression({ key: 'a', operator: 'In' }), 'Give at least one value'],
  [withExpression({ key: 'a b', operator: 'Exists' }), '"a b" is not a valid name'],
  ['scheduling: { tolerations: [{ key: a, effect: Never }] }', 'scheduling.tolerations.0.effect'],
])('refuses %j', (text, message) => {
  expect(readDocument(text, 'namespace').problems).toEqual([
    { line: expect.any(Number), message: expect.stringContaining(message) },
  ]);
});

it('opens terms without an expression, and names each with its line', () => {
  const { rule: read, problems } = readDocument(
    withAffinity({ required: [{ labelSelector: {} }, { labelSelector: { matchExpressions: [] } }] }),
    'namespace',
  );
  expect(read).toEqual(requiring(EVERY_NODE, []));
  expect(problems.map(({ line, message }) => [line, message.split(':')[0]])).toEqual([
    [5, 'scheduling.nodeAffinity.required.0'],
    [8, 'scheduling.nodeAffinity.required.1'],
  ]);
});

it.each(['a,b', ' a , b, ', 'a b', '(a, b)', '["a", "b"]', 'ａ，b\u200b'])('reads the values %j', (text) => {
  expect(parseValues(text)).toEqual(['a', 'b']);
});

it('passes over a blank row, and shows a problem at the row that has it', () => {
  const expressions = [BLANK_EXPRESSION, { ...BLANK_EXPRESSION, key: 'tier' }];
  const problems = formProblems(
    { ...toFormValues(NO_RULE), required: [{ ...BLANK_TERM, expressions }] },
    'namespace',
  );
  expect(problems.map(({ field }) => field.join('.'))).toEqual(['required.0.expressions.1.values']);
});
