import { expect, test } from 'vitest';
import { NODE_ACTIONS, selectionObstacle } from './actions';
import type { NodeItem } from './node-row';
import { describeSelectionObstacle } from './wording/menu';

const row = (facts: object = {}) =>
  ({
    name: 'web-1',
    group: 'web',
    machine: 'web-1',
    state: 'ready',
    ready: true,
    hasNode: true,
    cordoned: false,
    maintenance: null,
    drain: null,
    ...facts,
  }) as NodeItem;

const REMOVALS = ['replace-machines', 'remove-and-shrink'];

test.each<[string, object, string[]]>([
  ['is Ready', {}, ['cordon-nodes', 'drain-nodes', 'start-maintenance', ...REMOVALS]],
  ['is being drained', { cordoned: true, drain: { status: 'draining' } }, ['uncordon-nodes', ...REMOVALS]],
  ['is in maintenance', { cordoned: true, maintenance: {} }, ['drain-nodes', 'end-maintenance', ...REMOVALS]],
  ['is being deleted', { state: 'deleting', cordoned: true }, ['drain-nodes']],
  ['is out of reach', { state: 'unknown', ready: null }, REMOVALS],
  ['has lost its Node', { state: 'node-missing', hasNode: false }, ['end-maintenance', ...REMOVALS]],
  ['has no Machine', { machine: null }, ['cordon-nodes', 'drain-nodes', 'start-maintenance']],
])('the actions on a node that %s', (_, facts, open) => {
  expect(NODE_ACTIONS.filter((action) => !selectionObstacle(action, [row(facts)]))).toEqual(open);
});

const cordoned = row({ cordoned: true });

test.each([
  [[], 'Select nodes first.'],
  [[cordoned], 'It is cordoned already.'],
  [[cordoned, row({ hasNode: false })], 'It applies to none of these. web-1: It is cordoned already.'],
  [[cordoned, row()], undefined],
])('a selection says why it cannot be cordoned: %#', (rows, sentence) => {
  const obstacle = selectionObstacle('cordon-nodes', rows);
  expect(obstacle && describeSelectionObstacle(obstacle)).toBe(sentence);
});
