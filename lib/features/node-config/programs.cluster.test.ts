// What the forms accept, the real kubeadm and kubelet must accept. What we refuse for their sake, they must refuse.
import { difference, mapKeys } from 'es-toolkit';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { isFields, withValue } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';
import { bootstrapFaults } from '@/lib/capi/bootstrap/check';
import { KUBELET_FLAGS, REMOVED_FLAGS } from '@/lib/capi/kubelet/flags';
import { KUBELET_CONFIGURATION } from '@/lib/capi/kubelet/schema';
import { isBlocker } from '@/lib/plan/finding';
import { submitForm, withFlags, withPatch } from '@/testing/bootstrap';
import { typedKubelet } from '@/testing/kubelet-cases';
import { hasNodePrograms, NodePrograms } from '@/testing/node-programs';
import { SEEDED } from '@/testing/properties';

const lowerKeys = (value) =>
  isFields(value)
    ? Object.fromEntries(
        Object.entries(mapKeys(value, (_, key) => key.toLowerCase())).map(([key, entry]) => [
          key,
          lowerKeys(entry),
        ]),
      )
    : value;

const weRefuse = (config) =>
  bootstrapFaults(config, ['joinConfiguration'], { os: 'Linux', minorVersion: 34 }).some(
    ({ fatal }) => fatal,
  );

const NOT_JUDGED = [
  // The kubelet reads these only when it starts to run a node.
  ...['authorization.mode', 'cgroupDriver', 'configMapAndSecretChangeDetectionStrategy'],
  ...['containerLogMaxSize', 'cpuManagerPolicy', 'memoryManagerPolicy'],
  // The test's own arguments replace these.
  ...['containerRuntimeEndpoint', 'logging.format'],
  // These are newer than the kubelet under test.
  ...['memoryReservationPolicy', 'tlsCurvePreferences'],
];

/** For each setting of our table, values that its type rules out. */
function wrongValues(type, path = []) {
  if (type.type === 'fields')
    return Object.entries(type.fields).flatMap(([name, field]) => wrongValues(field, [...path, name]));
  const values = {
    any: [],
    boolean: ['maybe'],
    text: [7],
    integer:
      type.least === 0 && type.most === 2 ** 31 - 1
        ? [-1]
        : [type.least - 1, type.most + 1].filter(Number.isSafeInteger),
  }[type.type] ?? ['statik'];
  return values.map((value) => ({
    setting: path.join('.'),
    config: withPatch(formatYaml(withValue({}, path, value))),
  }));
}

describe.skipIf(!hasNodePrograms)('kubeadm and the kubelet', () => {
  let programs;
  beforeAll(async () => {
    programs = await NodePrograms.install();
    // A refusal proves something only if they accept the plain configuration.
    expect(programs.judge({}).message).toBeUndefined();
  });
  afterAll(() => programs.remove());

  test('accept what the form accepts, and end up with the values that were typed', () => {
    let accepted = 0;
    fc.assert(
      fc.property(typedKubelet, ({ typed, template, settings, flags }) => {
        const { problems, findings, stored } = submitForm(typed, template);
        if (problems.length > 0 || findings.some(isBlocker)) return;
        accepted++;
        const judgement = programs.judge(stored);
        expect(judgement.message).toBeUndefined();
        expect(lowerKeys(judgement.settings)).toMatchObject(lowerKeys(settings));
        expect(judgement.flags).toMatchObject(flags);
      }),
      { ...SEEDED, numRuns: 80 },
    );
    expect(accepted).toBeGreaterThan(50);
  });

  test('have no flag that we would refuse as unknown', () => {
    const ours = [...KUBELET_FLAGS.keys(), ...REMOVED_FLAGS.keys(), 'help', 'version'];
    expect(programs.kubeletFlags()).toContain('node-labels');
    expect(difference(programs.kubeletFlags(), ours)).toEqual([]);
  });

  test.each([
    [
      'a label of the node-restriction domain',
      withFlags({ 'node-labels': 'node-restriction.kubernetes.io/pool=a' }),
    ],
    ['a label of kubernetes.io', withFlags({ 'node-labels': 'kubernetes.io/instance-type=m' })],
    ['a role', withFlags({ 'node-labels': 'node-role.kubernetes.io/worker=' })],
    ['the old hostname label', withFlags({ 'node-labels': 'beta.kubernetes.io/hostname=a' })],
    ['a label with a bad value', withFlags({ 'node-labels': 'a=b/c' })],
    ['labels with a space', withFlags({ 'node-labels': 'a=b, c=d' })],
    ['a boolean flag without a value', withFlags({ 'rotate-server-certificates': '' })],
    ['a word for a number', withFlags({ 'max-pods': 'many' })],
    ['a misspelt flag', withFlags({ 'max-pod': '50' })],
    ['a taint without an effect', withFlags({ 'register-with-taints': 'gpu=true' })],
    ['a taint with an unknown effect', withFlags({ 'register-with-taints': 'gpu=true:Never' })],
    ['a patch of an unknown type', withPatch('maxPods: 50\n', 'kubeletconfiguration0+smart.yaml')],
    ['a patch that is no YAML', withPatch('maxPods: [\n')],
    ['image collection that stops after it starts', withPatch('imageGCLowThresholdPercent: 90\n')],
    ['parallel pulls in series', withPatch('serializeImagePulls: true\nmaxParallelImagePulls: 3\n')],
    ['a longer shutdown for critical pods than for all', withPatch('shutdownGracePeriodCriticalPods: 10s\n')],
    ['a maximum image age below the minimum', withPatch('imageMaximumGCAge: 1m\n')],
    ['an enforced reserve without its cgroup', withPatch('enforceNodeAllocatable: [pods, kube-reserved]\n')],
    ['reserved CPUs beside a cgroup', withPatch('reservedSystemCPUs: "0"\nkubeReservedCgroup: /kube\n')],
    ...[...REMOVED_FLAGS]
      .filter(([, minor]) => minor <= 34)
      .map(([flag]) => [`--${flag}`, withFlags({ [flag]: 'true' })]),
  ])('refuse %s, as we do', (_, config) => {
    expect(weRefuse(config)).toBe(true);
    expect(programs.judge(config).refusedBy).toBeDefined();
  });

  test('ignore a setting whose name is misspelt, for which we only warn', () => {
    const config = withPatch('maxpods: 50\n');
    expect(weRefuse(config)).toBe(false);
    expect(programs.judge(config).settings.MaxPods).toBe(110);
  });

  test('refuse the wrong values of every setting, but for those that they cannot be made to judge', () => {
    const cases = wrongValues(KUBELET_CONFIGURATION);
    expect(cases.filter(({ config }) => !weRefuse(config))).toEqual([]);
    const passed = cases.filter(({ config }) => !programs.judge(config).refusedBy);
    expect(passed.map(({ setting }) => setting).sort()).toEqual(NOT_JUDGED.sort());
  });
});
