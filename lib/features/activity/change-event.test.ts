import { expect, test } from 'vitest';
import { group } from '@/testing/diagnosis';
import { toActivity } from './activity-row';
import { changeEvent } from './change-event';

const web = group();
const CHANGE = {
  id: 'abc',
  user: 'admin',
  cluster: { namespace: 'fleet', name: 'prod' },
  at: '2026-03-01T12:00:00Z',
  title: 'Configure web',
  fields: [{ label: 'Script', before: '', after: 'secret' }],
};

const eventFor = (revision: { before?: typeof web; after?: typeof web }) =>
  changeEvent({ ...revision, on: 'management', origins: [], commits: true }, CHANGE);

test.each([
  ['create', { after: web }],
  ['change', { before: web, after: web }],
  ['delete', { before: web }],
])("an Event's action is the verb %s of its write, whatever the title says", (action, revision) => {
  expect(eventFor(revision)).toMatchObject({ action, message: 'Configure web, by admin: Script' });
});

const atStage = (stage, minute = 0, more = {}) =>
  changeEvent(
    { before: web, after: web, on: 'management', origins: [], commits: true },
    { ...CHANGE, at: `2026-03-01T12:0${minute}:00Z`, ...more },
    stage,
  );

test('an Event has the reason and the harmless values', () => {
  const values = [{ object: 'MachineDeployment web', field: 'spec.replicas', before: 3, after: 5 }];
  expect(atStage('Changed', 0, { reason: 'Sale', values }).message).toBe(
    'Configure web, by admin: Script. Reason: Sale. spec.replicas: 3 → 5',
  );
});

test.each([
  [[atStage('ChangeStarted')], 'ChangeStarted'],
  [[atStage('Changed'), atStage('ChangeStarted')], 'Changed'],
  [[atStage('NotChanged'), atStage('ChangeStarted')], 'NotChanged'],
  [[atStage('ChangeStarted', 1), atStage('NotChanged'), atStage('ChangeStarted')], 'ChangeStarted'],
])('the activity list has one row with the latest that is known: %#', (events, reason) => {
  expect(toActivity(events)).toMatchObject([{ reason }]);
});

const value = (field, before, after) => ({ object: 'MachineDeployment web', field, before, after });

test.each([
  ['Changed', {}, 'admin applied “Configure web”. It concerns “Script”.'],
  [
    'Changed',
    { title: 'Cordon web', fields: [{ label: 'web' }], values: [value('spec.unschedulable', null, true)] },
    'admin applied “Cordon web”.',
  ],
  [
    'Changed',
    {
      reason: 'Sale: 2, by bob',
      values: [value('spec.replicas', 3, 5), value('spec.template.spec.numCPUs', null, 4)],
    },
    'admin applied “Configure web”. The count went from 3 to 5. The field numCPUs was set to 4. The reason was “Sale: 2, by bob”.',
  ],
  ['NotChanged', { fields: [] }, 'admin tried “Configure web”, and nothing was written.'],
])('a change reads as sentences: %s %j', (stage, more, summary) => {
  expect(toActivity([atStage(stage, 0, more)])).toMatchObject([
    { user: 'admin', summary, objects: ['MachineDeployment web'] },
  ]);
});
