import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { withValue } from '@/lib/base/path';
import { rewriteManifests } from './manifests';

const deployment = (name) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template: { spec: { containers: [] } } },
});
const pin = async (workload) =>
  withValue(workload, ['spec', 'template', 'spec', 'nodeSelector'], { tier: 'shop' });

test.each([0, 2])('JSON objects in a row, indented by %d, are each rewritten', async (indent) => {
  const objects = ['a', 'b'].map(deployment);
  const output = await rewriteManifests(
    objects.map((each) => `${JSON.stringify(each, null, indent)}\n`).join(''),
    pin,
  );
  expect(parseAllDocuments(output).map((each) => each.toJS())).toEqual(await Promise.all(objects.map(pin)));
  expect(output).toMatch(/^---/);
});

test.each([
  ['kind: ConfigMap\ndata:\n  name: \x93quoted\x94\n', 'Line 3 is not valid UTF-8'],
  ['kind: ConfigMap\ndata:\n  name: Caf\uFFFD\n', 'Line 3 is not valid UTF-8'],
  ['a: 1\n---\nkind: List\nitems: &all [*all]\n', 'has an alias inside its own anchor'],
])('%j is refused', async (text, message) => {
  await expect(rewriteManifests(text, pin)).rejects.toThrow(message);
});
