import { describe, expect, it } from 'vitest';
import { sandboxCrds } from '@/sandbox/crds/all';
import type { Crd } from '@/sandbox/crds/define';
import type { Schema } from '@/sandbox/crds/schema';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';

const specOf = (crd: Crd) => crd.spec.versions[0]?.schema?.openAPIV3Schema.properties?.spec ?? {};

function rulesOf(schema: Schema) {
  return {
    type: schema.type,
    minProperties: schema.minProperties ?? 0,
    minItems: schema.minItems ?? 0,
    mayBeBlank: !schema.minLength && !schema.enum && !schema.pattern,
    required: schema.required?.toSorted(),
    keys: schema['x-kubernetes-list-map-keys'],
  };
}

function* differences(
  version: string,
  path: string,
  ours: Schema,
  theirs: Schema | undefined,
): Generator<string> {
  if (!theirs) return yield `${path} does not exist upstream`;
  // An object whose fields the sandbox leaves open makes no claim about them.
  if (ours['x-kubernetes-preserve-unknown-fields'] && Object.keys(ours.properties ?? {}).length < 2) return;
  const expected = rulesOf(theirs);
  for (const [rule, value] of Object.entries(rulesOf(ours))) {
    // Our v1beta1 is more lenient than upstream's about blank strings.
    if (rule === 'mayBeBlank' && version === 'v1beta1' && value) continue;
    const wanted = expected[rule as keyof typeof expected];
    if (String(value) !== String(wanted)) yield `${path}: ${rule} is ${value}, upstream has ${wanted}`;
  }
  if (ours.items) yield* differences(version, `${path}[]`, ours.items, theirs.items);
  for (const [name, child] of Object.entries(ours.properties ?? {})) {
    yield* differences(version, `${path}.${name}`, child, theirs.properties?.[name]);
  }
}

describe.skipIf(!hasUpstream)("the sandbox's CRDs", () => {
  it.each([
    ['v1beta2', 'cluster-api-v1.14'],
    ['v1beta1', 'cluster-api-v1.10'],
  ] as const)('agree in %s with %s on every field that they describe', (version, release) => {
    const upstream = [release, 'providers/vsphere'].flatMap((folder) => upstreamCrds(folder, version));
    const pairs = sandboxCrds(version).flatMap((ours) =>
      upstream
        .filter(({ metadata }) => metadata.name === ours.metadata.name)
        .map((theirs) => ({ ours, theirs })),
    );
    expect(pairs).toHaveLength(13);
    const found = pairs.flatMap(({ ours, theirs }) => [
      ...differences(version, ours.spec.names.kind, specOf(ours), specOf(theirs)),
    ]);
    expect(found).toEqual([]);
  });
});
