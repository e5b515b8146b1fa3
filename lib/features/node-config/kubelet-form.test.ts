import { expect, test } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import { valueAt, type Fields } from '@/lib/base/path';
import { allocatableAfter } from '@/lib/capi/kubelet/allocatable';
import { fieldAt, KUBELET_FIELDS } from '@/lib/capi/kubelet/fields';
import { controlOf, kubeletTexts, readKubeletTexts } from './kubelet-form';
import { checkKubelet } from './rules';

function type(typed: Record<string, string>, opened: Fields = {}) {
  const { fields, rest } = kubeletTexts(opened);
  const texts = {
    rest: typed.rest ?? rest,
    fields: fields.map((text, index) => typed[KUBELET_FIELDS[index].label] ?? text),
  };
  const { config, problems } = readKubeletTexts(opened, texts);
  const broken = checkKubelet({ before: opened, after: config, platform: 'kubeadm' }).map((finding) => ({
    name: controlOf(fieldAt(finding.path ?? [])),
    message: describeFinding(finding),
  }));
  return { config, problems: [...problems, ...broken] };
}

test.each([
  ['maxPods', ' １００ ', 100],
  ['System reserve CPU', '0,5 cores', '0.5'],
  ['System reserve CPU', '500 m', '500m'],
  ['Kube reserve memory', '1.5 GB', '1.5Gi'],
  ['Container log size', '50m', '50Mi'],
  ['nodefs.available', '12 %', '12%'],
  ['Image collection stops at', '70%', 70],
])('%s reads %j as %j', (label, text, value) => {
  const { config, problems } = type({ [label]: text });
  expect([
    valueAt(config, KUBELET_FIELDS.find((field) => field.label === label)?.path ?? []),
    problems,
  ]).toEqual([value, []]);
});

test.each([
  [{ maxPods: '0' }, /1 or more/],
  [{ maxPods: '1,000' }, /Do you mean/],
  [{ 'System reserve memory': '512' }, /with its unit/],
  [{ 'Image collection starts at': '75' }, /must stop below/],
  [{ 'Image collection starts at': '95' }, /evicted at 85%/],
  [{ 'Container log files': '1' }, /2 or more/],
  [{ 'memory.available': '100%' }, /less than 100%/],
  [{ rest: 'maxPods: 5' }, /field of its own/],
  [{ rest: '- a' }, /name: value/],
])('%j is refused', (typed, message) => {
  expect(type(typed).problems).toEqual([
    { name: expect.stringMatching(/^kubelet\./), message: expect.stringMatching(message) },
  ]);
});

test('an untouched form changes nothing, however odd what is stored', () => {
  const opened = {
    maxPods: '110',
    systemReserved: { memory: '1e9', pid: '100' },
    evictionHard: { 'memory.available': '1G' },
    tracing: {},
  };
  expect(type({}, opened)).toEqual({ config: opened, problems: [] });
  expect(type({ rest: 'systemReserved: { pid: "200" }' }, opened).config).toEqual({
    ...opened,
    tracing: undefined,
    systemReserved: { memory: '1e9', pid: '200' },
  });
});

test('one eviction threshold brings the defaults of the others along, unless the kubelet merges them', () => {
  expect(Object.values(type({ 'memory.available': '1Gi' }).config.evictionHard as Fields)).toEqual([
    '1Gi',
    '10%',
    '15%',
    '5%',
    '5%',
  ]);
  expect(
    type({ 'memory.available': '1Gi' }, { mergeDefaultEvictionSettings: true }).config.evictionHard,
  ).toEqual({ 'memory.available': '1Gi' });
});

test('reserves and thresholds come off what is allocatable now', () => {
  const GIB = 2 ** 30;
  const node = {
    capacity: { cpu: 4, memory: 16 * GIB, pods: 250 },
    allocatable: { cpu: 3.5, memory: 15 * GIB - 100 * 2 ** 20, pods: 250 },
  };
  const after = {
    maxPods: 100,
    systemReserved: { cpu: '1' },
    kubeReserved: { memory: '2Gi' },
    evictionHard: { 'memory.available': '25%' },
  };
  expect(allocatableAfter(node, { before: {}, after, platform: 'openshift' })).toEqual({
    cpu: 3,
    memory: 9 * GIB,
    pods: 100,
  });
});
