import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import type { Schema } from '@/lib/kube/schema';
import type { Crd } from '@/sandbox/crds/define';
import { PROVIDER_FIXTURES, specSchemaOf } from '@/testing/provider-fixtures';
import { hasUpstream, readUpstream, upstreamPath } from '@/testing/upstream';

/** Text that forms and YAML are known to mangle. */
const awkwardText = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    ' padded ',
    'null',
    'on',
    'no',
    '007',
    '0o14',
    '1e3',
    '1:30',
    '12',
    '<<',
    '~',
    'a: b',
    '*x',
    'two\nlines\n',
    'cr\r\nlf',
    'имя',
    '__proto__',
  ),
  fc.string({ maxLength: 8 }),
);

const quantity = fc.oneof(
  fc.nat(),
  fc.constantFrom('16Gi', '16384Mi', '20G', '1.5Gi', '17179869184', '500m', '10%'),
);

/** Values of the schema's types, with the empties and nulls that real manifests have. */
export function valuesOf(schema: Schema): fc.Arbitrary<unknown> {
  const orNull = (field: Schema) =>
    fc.oneof({ arbitrary: valuesOf(field), weight: 9 }, { arbitrary: fc.constant(null), weight: 1 });
  const mapOf = (values: fc.Arbitrary<unknown>) =>
    fc.dictionary(awkwardText, values, { maxKeys: 2, noNullPrototype: true });
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema['x-kubernetes-int-or-string']) return quantity;
  if (schema.items) return fc.array(valuesOf(schema.items), { maxLength: 2 });
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, field]) => [key, orNull(field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: [], noNullPrototype: true });
  }
  if (typeof schema.additionalProperties === 'object') return mapOf(valuesOf(schema.additionalProperties));
  if (schema.type === 'string') return awkwardText;
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer') return fc.integer();
  if (schema.type === 'number') return fc.integer().map((number) => number / 8);
  return mapOf(
    fc.oneof(awkwardText, fc.integer(), fc.constant(null), fc.array(awkwardText, { maxLength: 2 })),
  );
}

/** Every version of every upstream machine template, and the fixtures' own. */
export function templateSchemas() {
  const folders = hasUpstream ? readdirSync(upstreamPath('crds', 'providers')) : [];
  const upstream = folders.flatMap((folder) =>
    readUpstream<Crd>(`crds/providers/${folder}`).map((crd) => ({ source: folder, crd })),
  );
  const own = PROVIDER_FIXTURES.filter(
    ({ kind }) => !upstream.some(({ crd }) => crd.spec.names.kind === kind.kind),
  );
  return [...upstream, ...own.map(({ crd }) => ({ source: 'ours', crd }))]
    .filter(({ crd }) => crd.spec.names.kind.endsWith('MachineTemplate'))
    .flatMap(({ source, crd: { spec } }) =>
      spec.versions.map((version) => ({
        title: `${source} ${spec.names.kind} ${version.name}`,
        kind: { group: spec.group, kind: spec.names.kind },
        schema: specSchemaOf(version),
      })),
    );
}
