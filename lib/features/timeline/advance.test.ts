import { expect, test } from 'vitest';
import { advance, firstTimeline } from './advance';
import { changedPaths, managerOf } from './author';
import { gapsIn, withSpan } from './coverage';
import { trimmed } from './record';
import { describeEntry } from './wording';

const at = (minutes) => new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString();
const [READY, DOWN, STARTING, LEAVING] = ['ready', 'down', 'starting', 'leaving'].map((state) => ({ state }));
const [OUTDATED, FAILED] = [
  { ...READY, removalCause: 'rollout' },
  { ...DOWN, removalCause: 'health-check' },
];

const look = (desired, machines, rest = {}) => ({
  uid: 'group',
  desired,
  machines,
  ready: Object.values(machines).filter(({ state }) => state === 'ready').length,
  settings: { replicas: desired },
  revision: { blueprint: { version: null, failureDomain: null } },
  ...rest,
});

function play(first, ...looks) {
  return looks.reduce(
    (timeline, { author, deletedBy = {}, ...next }, index) =>
      advance(timeline, next, {
        now: at(index + 1),
        machines: [],
        author,
        deletedBy: new Map(Object.entries(deletedBy)),
      }),
    firstTimeline('fleet/prod', 'web', first, at(0)),
  );
}

test.each([
  [
    'a repair',
    [
      look(1, { a: READY }),
      look(1, { a: FAILED }),
      look(1, {}),
      look(1, { b: STARTING }),
      look(1, { b: READY }),
    ],
    [
      'a turned NotReady',
      'a was removed, because it failed its health check',
      'b was added in place of a, which failed',
    ],
  ],
  [
    'a rollout with a surge',
    [
      look(1, { a: OUTDATED }),
      look(1, { a: OUTDATED, b: STARTING }),
      look(1, { a: { ...OUTDATED, ...LEAVING }, b: READY }),
      look(1, { b: READY }),
    ],
    ['b was added by the rollout', 'a was removed by the rollout'],
  ],
  [
    'a rollout without one',
    [look(1, { a: OUTDATED }), look(1, {}), look(1, { b: STARTING })],
    ['a was removed by the rollout', 'b was added by the rollout'],
  ],
  [
    'a rollout between two looks',
    [look(1, { a: { ...READY, machineSet: 'old' } }), look(1, { b: { ...READY, machineSet: 'new' } })],
    ['a was removed by the rollout', 'b was added by the rollout'],
  ],
  [
    'the autoscaler',
    [
      look(1, { a: READY }, { settings: { replicas: null } }),
      look(2, { a: READY }, { settings: { replicas: null }, author: { manager: 'cluster-autoscaler' } }),
      look(2, { a: READY, b: READY }, { settings: { replicas: null } }),
      look(1, { b: READY }, { settings: { replicas: null }, author: { manager: 'cluster-autoscaler' } }),
    ],
    [
      'by the autoscaler. Replicas requested went from 1 to 2',
      'b was added by the autoscaler',
      'from 2 to 1',
      'a was removed by the autoscaler',
    ],
  ],
  [
    'Flux, whose machine goes a look later',
    [
      look(2, { a: READY, b: READY }),
      look(1, { a: READY, b: READY }, { author: { manager: 'kustomize-controller' } }),
      look(1, { a: READY }),
    ],
    ['changed by Flux', 'b was removed, because Flux lowered the count'],
  ],
  [
    'Replace',
    [look(1, { a: READY }), look(1, { a: LEAVING, b: STARTING }, { deletedBy: { a: 'oidc:operator' } })],
    ['a was removed by oidc:operator', 'b was added in place of a.'],
  ],
  [
    'kubectl delete',
    [look(1, { a: READY }), look(1, { a: LEAVING }), look(1, {})],
    ['a was removed by somebody outside Nodedeck'],
  ],
  [
    'a stall that lasts, and ends',
    [
      look(0, {}),
      ...[1, 2].map(() => look(0, {}, { stall: { cause: 'budget', summary: 'A budget holds it' } })),
      look(0, {}),
    ],
    ['stalled. A budget holds it.', 'no longer stalled'],
  ],
  [
    'a stall whose cause changes',
    [
      look(0, {}),
      ...['A budget', 'A hook'].map((cause) =>
        look(0, {}, { stall: { cause, summary: `${cause} holds it` } }),
      ),
    ],
    ['The group stalled. A budget holds it.', 'The cause of the stall changed. A hook holds it.'],
  ],
  [
    'a setting of another release',
    [look(0, {}, { settings: { taints: 'none' } }), look(0, {}, { settings: { taints: [] } })],
    [],
  ],
])('%s', (_, looks, expected) => {
  expect(
    play(...looks)
      .entries.slice(1)
      .map(describeEntry),
  ).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test('old entries go, and the sample that still holds stays', () => {
  const timeline = play(...[READY, DOWN, READY, READY].map((a) => look(1, { a })));
  expect(trimmed(timeline, at(5))).toMatchObject({ entries: [], samples: [{ at: at(2), ready: 1 }] });
  const flapping = play(
    ...Array.from({ length: 1_100 }, (_, index) => look(1, { a: index % 2 ? DOWN : READY })),
  );
  expect(trimmed(flapping, at(0)).entries).toHaveLength(1_000);
});

test('a time without a recorder is a gap, also while it lasts', () => {
  const spans = [
    [0, 1],
    [0, 5],
    [5, 6],
    [20, 30],
  ].map(([from, to]) => ({ from: at(from), to: at(to) }));
  const coverage = spans.reduce((known, span) => withSpan(known, span, ''), undefined);
  expect(gapsIn(coverage, Date.parse(at(31)))).toEqual([{ from: at(6), to: at(20) }]);
  expect(gapsIn(coverage, Date.parse(at(40))).at(-1)).toEqual({ from: at(30), to: at(40) });
});

const REFERENCE = ['spec', 'template', 'spec', 'infrastructureRef'];
const owning = (...path) => path.reduceRight((inner, field) => ({ [`f:${field}`]: inner }), {});

test.each([
  ['the latest editor that is no controller', 0, [], 'annotator'],
  ['nobody, when only controllers have written since', 4, [], undefined],
  ['the owner of the count, who left no time', 0, [['spec', 'replicas']], 'cluster-autoscaler'],
])('the author is %s', (_, since, changed, author) => {
  const managedFields = [
    { manager: 'kubectl-create', time: at(0), fieldsV1: owning(...REFERENCE, 'kind') },
    { manager: 'kustomize-controller', time: at(1), fieldsV1: owning(...REFERENCE, 'name') },
    { manager: 'annotator', time: at(3), fieldsV1: owning('metadata', 'annotations') },
    { manager: 'manager', time: at(4) },
    { manager: 'adopter', time: at(5), fieldsV1: owning('metadata', 'ownerReferences') },
    { manager: 'reporter', time: at(6), subresource: 'status' },
    { manager: 'cluster-autoscaler', subresource: 'scale', fieldsV1: owning('spec', 'replicas') },
  ];
  expect(managerOf([{ metadata: { managedFields } }], Date.parse(at(since)), changed)).toBe(author);
});

const TEMPLATE = { group: 'infrastructure.cluster.x-k8s.io', kind: 'VSphereMachineTemplate', name: 'small' };

test.each([
  ['its name', { name: 'large' }, [...REFERENCE, 'name'], [...REFERENCE, 'kind']],
  ['its kind', { kind: 'AWSMachineTemplate' }, [...REFERENCE, 'kind'], [...REFERENCE, 'name']],
  ['all of an atomic one', { name: 'large' }, REFERENCE, ['metadata', 'annotations']],
])('the author of a new reference is who owns %s, whoever wrote later', (_, change, ofAuthor, ofOther) => {
  const [last, next] = [TEMPLATE, { ...TEMPLATE, ...change }].map((infrastructure) => ({
    revision: { blueprint: { infrastructure } },
  }));
  const managedFields = [
    { manager: 'kustomize-controller', time: at(1), fieldsV1: owning(...ofAuthor) },
    { manager: 'helm', time: at(2), fieldsV1: owning(...ofOther) },
  ];
  expect(managerOf([{ metadata: { managedFields } }], 0, changedPaths(last, next))).toBe(
    'kustomize-controller',
  );
});
