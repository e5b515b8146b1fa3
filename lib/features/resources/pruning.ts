/** What Flux and Argo CD delete, and what tells a patch from a whole object. */
import { fieldsAt, valueAt } from '@/lib/base/path';
import { CLUSTER, isKind } from '@/lib/capi/api';
import { usersOf, type Referrer } from '@/lib/capi/template-use';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import { warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import { fieldOf } from './describe';

export function prunedFinding(object: KubeObject, referrers: Referrer[]): Finding {
  const subjects = [objectSubject(object)];
  const users = usersOf(refOf(object), referrers).map(({ kind, name }) => `${kind} ${name}`);
  if (isKind(object, CLUSTER)) return { ...warning('pruned/cluster', subjects, {}), severity: 'danger' };
  return users.length > 0
    ? { ...warning('pruned/in-use', subjects, { users }), severity: 'danger' }
    : warning('pruned', subjects, {});
}

/** The selector is required, and yet often left to Cluster API's webhook. */
export function partialWarnings(manifest: KubeObject, schema: Schema | undefined): Finding[] {
  const required = (schemaAt(schema, ['spec'])?.required ?? []).filter((field) => field !== 'selector');
  const fields = required
    .filter((field) => valueAt(fieldsAt(manifest, ['spec']), [field]) === undefined)
    .map((field) => `spec.${field}`);
  return fields.length > 0
    ? [warning('partial', [objectSubject(manifest)], { fields }, { field: fieldOf(manifest) })]
    : [];
}
