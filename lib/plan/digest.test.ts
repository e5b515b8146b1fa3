import { describe, expect, test } from 'vitest';
import { consent, typedNameConsent } from './consent';
import { digestOf, isCoveredBy, wasReviewed } from './digest';
import { blocker, inContext, note, warning } from './finding';
import { emptyPlan } from './plan';

const group = (name, replicas, metadata = {}, status = {}) => ({
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  kind: 'MachineDeployment',
  metadata: { name, namespace: 'prod', uid: `uid-${name}`, ...metadata },
  spec: { replicas },
  status,
});

const scale = (name, to, metadata?, status?) => ({
  on: 'management',
  commits: true,
  origins: [],
  before: group(name, 2, metadata, status),
  after: group(name, to, metadata, status),
});

const deployment = (name, namespace = 'data') => ({ kind: 'Deployment', namespace, name });
const losing = (...subjects) => consent('local-data', subjects, { certain: true, pods: subjects.length });
const managed = (...subjects) => warning('gitops', subjects, { owner: { tool: 'Flux' } });
const reboot = (...names) => ({ pool: 'worker', atOnce: 1, nodes: names.map((name) => ({ name })) });

const digest = ({ reboots = [], predicted = [], ...plan }) =>
  digestOf({ ...emptyPlan(), ...plan }, { disruptions: [], reboots }, predicted);

const [cache, postgres] = [deployment('cache'), deployment('postgres')];

describe('a review covers a fresh plan', () => {
  test.each([
    ['that is the same', { writes: [scale('a', 3)] }, { writes: [scale('a', 3)] }],
    ['that has nothing left to do', { writes: [scale('a', 3)] }, {}],
    ['with one write done', { writes: [scale('a', 3), scale('b', 3)] }, { writes: [scale('b', 3)] }],
    [
      'whose object has a new version and status',
      { writes: [scale('a', 3, { resourceVersion: '1' })] },
      { writes: [scale('a', 3, { resourceVersion: '9' }, { ready: 1 })] },
    ],
    [
      'whose patch differs only outside its declared content',
      { writes: [{ ...scale('a', 3), digestContent: 'drain' }] },
      { writes: [{ ...scale('a', 4), digestContent: 'drain' }] },
    ],
    ['with a loss less', { consents: [losing(cache, postgres)] }, { consents: [losing(postgres)] }],
    [
      'with the same losses in another order',
      { consents: [losing(cache, postgres)] },
      { consents: [losing(postgres, cache)] },
    ],
    ['with a new note', {}, { findings: [note('invalid', [], { problem: '' })] }],
    ['with a node less to reboot', { reboots: [reboot('a', 'b')] }, { reboots: [reboot('b')] }],
    [
      'in which one group has finished',
      {
        predicted: [
          ['a', 2],
          ['b', 2],
        ],
      },
      { predicted: [['b', 2]] },
    ],
    // A blocker stops the apply by itself, with a new review.
    ['with a new blocker', {}, { findings: [blocker('read-only', [], {})] }],
  ])('%s', (_, reviewed, fresh) => {
    expect(isCoveredBy(digest(fresh), digest(reviewed))).toBe(true);
  });
});

describe('a review does not cover a fresh plan', () => {
  test.each([
    ['with another value', { writes: [scale('a', 3)] }, { writes: [scale('a', 4)] }],
    ['with one more write', { writes: [scale('a', 3)] }, { writes: [scale('a', 3), scale('b', 3)] }],
    [
      'whose object was created again under the same name',
      { writes: [scale('a', 3)] },
      { writes: [scale('a', 3, { uid: 'another' })] },
    ],
    ['with a new kind of warning', {}, { findings: [managed()] }],
    [
      'whose warning names another object',
      { findings: [managed(cache)] },
      { findings: [managed(cache, postgres)] },
    ],
    [
      'whose warning is about another group',
      { findings: [inContext(['a'], managed())] },
      { findings: [inContext(['b'], managed())] },
    ],
    [
      'in which one more workload loses data',
      { consents: [losing(cache)] },
      { consents: [losing(cache, postgres)] },
    ],
    [
      'in which a workload of the same name in another namespace loses data',
      { consents: [losing(cache)] },
      { consents: [losing(deployment('cache', 'shop'))] },
    ],
    [
      'with another consent for the same object',
      { consents: [losing(cache)] },
      { consents: [typedNameConsent(cache)] },
    ],
    [
      'with more reboots at once',
      { reboots: [reboot('a', 'b')] },
      { reboots: [{ ...reboot('a', 'b'), atOnce: 2 }] },
    ],
    ['with another node to reboot', { reboots: [reboot('a')] }, { reboots: [reboot('a', 'b')] }],
    [
      'with another prediction',
      { predicted: [['a', 'may']] },
      {
        predicted: [
          ['a', 'may'],
          ['a', 'will'],
        ],
      },
    ],
  ])('%s', (_, reviewed, fresh) => {
    expect(isCoveredBy(digest(fresh), digest(reviewed))).toBe(false);
  });
});

test('a single write is recognised in the digest of its review', () => {
  const reviewed = digest({ writes: [scale('a', 3), scale('b', 3)] });
  expect([scale('b', 3), scale('b', 4)].map((write) => wasReviewed(write, reviewed))).toEqual([true, false]);
});
