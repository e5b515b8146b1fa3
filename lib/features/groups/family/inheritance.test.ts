import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, someFields } from '@/testing/properties';
import { settingsWith } from '@/testing/settings';
import { formatDefaults, IN_DEFAULTS_JSON, readDefaults } from './defaults-json';
import { applies, driftOf, overridesAfter } from './inheritance';
import { differingParameters } from './parameters';
import { inSync } from './standing';

const name = fc.constantFrom('a', 'b', 'example.com/c');
const someSettings = fc
  .record({
    replicas: fc.nat(5),
    maxSurge: fc.constantFrom(null, 1, '25%'),
    roles: fc.subarray(['db', 'gpu']),
    nodeLabels: fc.dictionary(name, fc.constantFrom('', 'x'), { noNullPrototype: true }),
    joinTaints: fc.uniqueArray(
      fc.record({ key: name, effect: fc.constant('NoSchedule' as const) }, { noNullPrototype: true }),
      { selector: ({ key }) => key },
    ),
    template: someFields,
  })
  .map(settingsWith);

const parentWith = (values = settingsWith(), sameProvider = true) => ({
  name: 'default',
  values,
  sameProvider,
  unavailable: [],
});

test('opting in leaves nothing to sync, whatever the two groups hold', () => {
  fc.assert(
    fc.property(someSettings, someSettings, (own, defaults) => {
      const overrides = overridesAfter(own, { ...own, overrides: [] }, parentWith(defaults));
      expect(driftOf({ ...own, overrides }, parentWith(defaults))).toEqual([]);
    }),
    SEEDED,
  );
});

test('a sync without overrides gives every value of default, but never its count', () => {
  fc.assert(
    fc.property(someSettings, someSettings, (own, defaults) => {
      const synced = inSync({ ...own, overrides: [] }, parentWith(defaults));
      expect([differingParameters(synced, defaults), synced.replicas]).toEqual([[], own.replicas]);
    }),
    SEEDED,
  );
});

test('an edit overrides its own entry alone, and going back to the value of default ends that', () => {
  const parent = parentWith(settingsWith({ nodeLabels: { tier: 'web' } }));
  const start = { ...parent.values, overrides: [] };
  const edited = { ...start, nodeLabels: { tier: 'web', 'example.com/disk': 'ssd' } };
  const overrides = overridesAfter(start, edited, parent);
  expect(overrides).toEqual(['/nodeLabels/example.com~1disk']);
  expect(overridesAfter({ ...edited, overrides }, { ...start, overrides }, parent)).toEqual([]);
});

test('another OS or provider inherits only what applies to it', () => {
  const keys = [
    '/maxSurge',
    '/roles/db',
    '/startupScript',
    '/version',
    '/failureDomain',
    '/template/numCPUs',
    '/template/template',
    '/template/bootDisk/imageID',
  ];
  expect(keys.filter((key) => applies(key, settingsWith({ os: 'Windows' }), parentWith()))).toEqual([
    '/maxSurge',
    '/roles/db',
    '/failureDomain',
    '/template/numCPUs',
  ]);
  expect(keys.filter((key) => applies(key, settingsWith(), parentWith(undefined, false)))).toEqual([
    '/maxSurge',
    '/roles/db',
    '/startupScript',
  ]);
});

test('the JSON view reads back what it shows', () => {
  fc.assert(
    fc.property(someSettings, (settings) => {
      const read = readDefaults(formatDefaults(settings, IN_DEFAULTS_JSON), IN_DEFAULTS_JSON);
      expect('value' in read && { ...settings, ...read.value }).toEqual(settings);
    }),
    SEEDED,
  );
});

test.each([
  ['{ "UseAsTemplateOnly": true }', 'UseAsTemplateOnly is unknown. Did you mean useAsTemplateOnly?'],
  ['{ "use_as_template_only": true }', 'Did you mean useAsTemplateOnly?'],
  ['{ "useAsTemplateOnly": "yes" }', 'useAsTemplateOnly: Invalid input: expected boolean'],
  ['{ "replicas": 3 }', 'the count is never inherited'],
  ['{\n"roles": [', 'Line 2'],
  ['[]', 'Give one JSON object'],
])('the JSON view answers %s with a hint', (text, hint) => {
  expect(readDefaults(text, IN_DEFAULTS_JSON)).toEqual({ problem: expect.stringContaining(hint) });
});
