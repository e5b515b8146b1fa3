import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusterFacts, imageFor, operationOf, stepIn } from '@/testing/fleet-facts';
import { planFleet } from './fleet';
import { planRollBack } from './roll-back';

const known = (...images) => new Map([['VSphereMachineTemplate', images.map((value) => ({ value }))]]);
const plan = (clusters, request, images = known()) =>
  planFleet({ type: 'upgrade', clusters: clusters.map(({ ref }) => ref), ...request }, clusters, images);
const lines = ({ steps }) => steps.map(({ group, change }) => `${group.name} ${change.version}`);
const kinds = ({ findings }) => findings.map(({ kind }) => kind);

test.each([
  {
    name: 'a patch',
    has: { plane: 'v1.34.3', a: 'v1.34.3' },
    to: 'v1.34.10',
    steps: ['plane v1.34.10', 'a v1.34.10'],
  },
  {
    name: 'a build of the same version',
    has: { plane: 'v1.34.3+rke2r1' },
    to: 'v1.34.3+rke2r2',
    steps: ['plane v1.34.3+rke2r2'],
  },
  {
    name: 'only what is behind',
    has: { plane: 'v1.35.0', a: 'v1.35.0', b: 'v1.34.3' },
    to: 'v1.35.0',
    steps: ['b v1.35.0'],
  },
  {
    name: 'the chosen order',
    has: { a: 'v1.34.3', b: 'v1.34.3', plane: 'v1.34.3' },
    to: 'v1.35.0',
    order: ['b'],
    steps: ['plane v1.35.0', 'b v1.35.0', 'a v1.35.0'],
  },
  {
    name: 'a round for each minor version',
    has: { plane: 'v1.33.1', a: 'v1.33.1' },
    to: 'v1.35.2',
    via: ['v1.34.7'],
    steps: ['plane v1.34.7', 'a v1.34.7', 'plane v1.35.2', 'a v1.35.2'],
  },
  {
    name: 'workers that must catch up first',
    has: { plane: 'v1.34.3', a: 'v1.33.0' },
    to: 'v1.35.0',
    steps: ['a v1.34.3', 'plane v1.35.0', 'a v1.35.0'],
  },
  { name: 'no downgrade', has: { plane: 'v1.35.0', a: 'v1.33.0' }, to: 'v1.34.0', steps: [] },
])('an upgrade plans $name', ({ has, steps, name, ...request }) => {
  expect(lines(plan([clusterFacts('shop', has)], request))).toEqual(steps);
});

test('the newest known image gives the version on the way, also with a suffix; any other is flagged as a guess', () => {
  const images = known(`${imageFor('v1.34.9')}-r1`, `${imageFor('v1.34.9')}-r2`, imageFor('v1.34.2'));
  const planned = plan([clusterFacts('shop', { plane: 'v1.33.1' })], { to: 'v1.35.0' }, images);
  expect(planned.images).toMatchObject([
    { version: 'v1.34.9', to: `${imageFor('v1.34.9')}-r2`, source: 'known' },
    { version: 'v1.35.0', to: imageFor('v1.35.0'), source: 'guessed' },
  ]);
  expect(kinds(planned)).toEqual(['image/unseen']);
});

test.each([
  [{ order: ['wbe'] }, 'invalid/no-match'],
  [{ images: [{ from: 'nothing', to: 'new' }] }, 'invalid/no-match'],
  [{ canaries: [{ namespace: 'other', name: 'other' }] }, 'invalid/no-match'],
  [{ to: 'v1.350.0' }, 'invalid/too-far'],
])('%j is refused', (request, kind) => {
  expect(
    kinds(plan([clusterFacts('shop', { plane: 'v1.34.3', web: 'v1.34.3' })], { to: 'v1.35.0', ...request })),
  ).toContain(kind);
});

test('canaries share no wave with others, no wave is too large, and each cluster has all its steps in one wave', () => {
  fc.assert(
    fc.property(
      fc.array(fc.boolean(), { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 1, max: 4 }),
      (isCanary, atOnce) => {
        const clusters = isCanary.map((_, index) =>
          clusterFacts(`c${index}`, { plane: 'v1.34.3', a: 'v1.34.3' }),
        );
        const canaries = clusters.filter((_, index) => isCanary[index]).map(({ ref }) => ref);
        const { steps } = plan(clusters, { to: 'v1.35.0', canaries, atOnce });
        const waves = clusters.map(({ ref }) =>
          steps.filter(({ cluster }) => cluster === ref).map(({ wave }) => wave),
        );
        for (const own of waves) expect(own).toEqual([own[0], own[0]]);
        const of = (wanted) => waves.filter((_, index) => isCanary[index] === wanted).flat();
        expect(Math.max(...of(true))).toBeLessThan(Math.min(...of(false)));
        for (const [wave] of waves)
          expect(waves.filter(([other]) => other === wave).length).toBeLessThanOrEqual(atOnce);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('a roll back undoes the latest step first, and leaves a minor version and a step that never wrote', () => {
  const to = (version) => ({ type: 'upgrade-group', group: { name: 'web' }, version, image: 'new' });
  const before = { version: 'v1.34.3', image: 'old', template: 'web-1' };
  const planned = planRollBack(
    operationOf([
      stepIn('a', { change: to('v1.34.4'), before }),
      stepIn('b', { change: to('v1.35.0'), before }),
      stepIn('c', { wave: 1, before }),
      stepIn('d', { wave: 2 }),
    ]),
  );
  expect(planned.steps).toMatchObject([
    { cluster: { name: 'c' }, wave: 0, change: { image: 'old', version: undefined } },
    { cluster: { name: 'a' }, wave: 1, change: before },
  ]);
  expect(kinds(planned)).toEqual(['no-way-back']);
});
