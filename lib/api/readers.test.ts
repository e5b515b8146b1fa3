// Whatever is typed or pasted, each of our readers gives a value or says what is wrong. None throws.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from '@/lib/base/reading';
import { flagFaults } from '@/lib/capi/bootstrap/kubelet-flags';
import { readAwsOutput } from '@/lib/features/groups/import/documents';
import { importGroup } from '@/lib/features/groups/import/import';
import { readDocument } from '@/lib/features/placement/document-text';
import { readManifests } from '@/lib/features/resources/manifests';
import { parseDuration } from '@/lib/kube/duration';
import { parseQuantity } from '@/lib/kube/quantity';
import { parseTaint } from '@/lib/kube/taints';
import { sizeInBytes } from '@/lib/providers/size';
import { AUTO_SCALING_GROUP, LAUNCH_DATA, LAUNCH_VERSIONS } from '@/testing/aws-samples';
import { SEEDED } from '@/testing/properties';

const textOf = (pieces: string) => fc.string({ unit: fc.constantFrom(...pieces.split('|')), maxLength: 14 });
const amounts = textOf('0|1|9|999999999999|.|,|-|+|e|E|Gi|m|k|h|s|%| |\u00A0|=|:|NoSchedule|<|"|{{|\n');
const documents = textOf(
  'kind: List\n|items:|apiVersion: v1\n|metadata:| name: a\n|scheduling:| nodeAffinity:|  required:|nodeSelector:|__proto__:|constructor:|\n|  |- |&a |*a|<<: |[|]|{|}|null|1|"|---\n|!!set |? ',
);

const isAmount = (value) => value === undefined || Number.isFinite(value);
const hasWords = (problem) => /\w \w/.test(problem) && !/undefined|\[object|call stack/.test(problem);

test.each([
  ['quantities', amounts, (text) => isAmount(parseQuantity(text))],
  ['durations', amounts, (text) => isAmount(parseDuration(text))],
  ['sizes', amounts, (text) => isAmount(sizeInBytes(text, 'quantity'))],
  [
    'numbers',
    amounts,
    (text) => Number.isFinite(readNumber(text).value) || hasWords(readNumber(text).problem),
  ],
  ['taints', amounts, (text) => ['undefined', 'string'].includes(typeof parseTaint(text)?.key)],
  [
    'flags',
    amounts,
    (text) =>
      ['node-labels', 'eviction-hard', 'register-with-taints', 'max-pods', text].every((flag) =>
        flagFaults(flag, text, { os: 'Linux' }).every(({ kind }) => kind.startsWith('bootstrap/')),
      ),
  ],
  [
    'placement',
    documents,
    (text) => {
      const { rule, problems } = readDocument(text, 'namespace');
      return (
        (!!rule || problems.length > 0) &&
        problems.every(({ line, message }) => line >= 1 && hasWords(message))
      );
    },
  ],
  [
    'manifests',
    documents,
    (text) => !!readManifests(text).manifests || hasWords(readManifests(text).problem.message),
  ],
  ['AWS output', documents, (text) => hasWords(readAwsOutput([{ name: 'pasted', text }]).problem)],
])('%s', (_, texts, isAnswered) => {
  fc.assert(
    fc.property(texts, (text) => void expect(isAnswered(text)).toBe(true)),
    { ...SEEDED, numRuns: 1_000 },
  );
});

test('an AWS group is imported whatever its fields hold', () => {
  const spoilt = (sample) =>
    fc
      .dictionary(fc.constantFrom(...Object.keys(sample)), fc.jsonValue({ maxDepth: 2 }))
      .map((fields) => ({ ...sample, ...fields }));
  fc.assert(
    fc.property(spoilt(AUTO_SCALING_GROUP), spoilt(LAUNCH_DATA), (group, LaunchTemplateData) => {
      expect(importGroup(group, [{ ...LAUNCH_VERSIONS[1], LaunchTemplateData }]).values.replicas).toMatch(
        /^-?\d+$/,
      );
    }),
    SEEDED,
  );
});
