import { expect, test } from 'vitest';
import {
  EMPTY_SETTINGS,
  groupSettingsSchema,
  SETTING_NAMES,
  SETTINGS,
  type GroupSettings,
} from '@/lib/capi/settings/values';
import { settingsWith } from '@/testing/settings';
import { describeSettings } from './describe';
import { inSync } from './family/standing';
import { toFormValues } from './form-values';
import { readForm } from './read-form';
import { changedSettings } from './rules';

/** The type demands a value for each setting, so a new one is tested as soon as it compiles. */
const FILLED: GroupSettings = {
  autoscaling: { min: 2, max: 5 },
  replicas: 3,
  version: 'v1.34.3',
  strategy: 'OnDelete',
  maxSurge: '25%',
  maxUnavailable: 2,
  minReadySeconds: 90,
  nodeDrainTimeout: 300,
  nodeVolumeDetachTimeout: 90,
  nodeDeletionTimeout: 0,
  progressDeadlineSeconds: 900,
  revisionHistoryLimit: 4,
  failureDomain: 'zone-a',
  deleteOrder: 'Oldest',
  maxRetry: 3,
  retryPeriod: 60,
  minHealthyPeriod: 7200,
  roles: ['db', 'gpu'],
  nodeLabels: { disk: 'ssd' },
  nodeAnnotations: { runbook: 'none' },
  startupScript: '#!/bin/sh\necho a\n',
  taints: [{ key: 'spot', effect: 'NoSchedule', propagation: 'Always' }],
  joinTaints: [{ key: 'cold', effect: 'NoExecute' }],
  kubelet: { maxPods: 200 },
  kubeletFlags: { v: '2' },
  template: { numCPUs: 4 },
  variables: { diskGiB: 50 },
  clusterVariables: { region: 'north' },
  healthChecks: [
    {
      name: 'web',
      conditions: [{ type: 'Ready', status: 'False', timeout: 300 }],
      startupTimeout: 600,
      maxUnhealthy: '40%',
      unhealthyRange: '[1-3]',
    },
  ],
  maxInFlight: 2,
  os: 'Windows',
  overrides: ['/roles/db'],
  useAsTemplateOnly: true,
};

test('a group that sets nothing reads as the empty settings', () => {
  expect(groupSettingsSchema.parse(settingsWith())).toEqual(EMPTY_SETTINGS);
});

test.each(SETTING_NAMES)(
  '%s passes its schema, comes back whole from the form, and shows in a review',
  (name) => {
    const edited = groupSettingsSchema.parse({ ...EMPTY_SETTINGS, [name]: FILLED[name] });
    const form = {
      values: EMPTY_SETTINGS,
      size: { annotated: false },
      controlPlane: false,
      hostsEtcd: false,
    };
    const { settings, changed, problems } = readForm(toFormValues(edited, 'web'), form);
    expect({ value: settings[name], changed, problems }).toEqual({
      value: FILLED[name],
      changed: [name],
      problems: [],
    });
    expect(describeSettings(EMPTY_SETTINGS, edited)).toMatchObject([
      { label: expect.stringContaining(SETTINGS[name].label) },
    ]);
  },
);

test('a group takes from default exactly the settings whose descriptors say so', () => {
  const own = settingsWith({ os: FILLED.os, overrides: [] });
  const synced = inSync(own, { name: 'default', values: FILLED, sameProvider: true, unavailable: [] });
  const inherited = changedSettings(own, synced);
  expect(inherited).toEqual(SETTING_NAMES.filter((name) => SETTINGS[name].inherited));
  for (const name of inherited) expect(synced[name]).toEqual(FILLED[name]);
});
