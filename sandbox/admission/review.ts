import jsonPatch from 'fast-json-patch';
import { type FieldError, invalid, Refusal, type Webhook } from '@/sandbox/admission/rules';
import { olderPath } from '@/sandbox/api/conversion';
import { TOPOLOGY_DRY_RUN } from '@/sandbox/api/names';
import { V1BETA1_MOVES } from '@/sandbox/api/v1beta1';
import type { Simulation } from '@/sandbox/api/simulation';
import { mergeInto, mergePatchBetween } from '@/sandbox/kube/json';
import { groupOf, hasAnnotation, type KubeObject } from '@/sandbox/kube/object';

export interface AdmissionRequest {
  uid: string;
  object: KubeObject;
  oldObject: KubeObject | null;
  dryRun?: boolean;
}

const decode = ({ store }: Simulation, served: KubeObject): KubeObject =>
  structuredClone(served.kind in V1BETA1_MOVES ? store.decode(served) : served);

export function mutate(
  webhook: Webhook<KubeObject>,
  { object, oldObject }: AdmissionRequest,
  simulation: Simulation,
): object {
  const draft = decode(simulation, object);
  const before = simulation.store.encode(draft);
  try {
    webhook.setDefaults?.(draft, oldObject ? decode(simulation, oldObject) : undefined, simulation);
  } catch (error) {
    if (error instanceof Refusal) return { allowed: false, status: { code: 403, message: error.message } };
    // Defaulting runs before the schema is checked, and the schema explains a malformed object best.
    return { allowed: true };
  }
  // Only the defaults are carried back, so that a round of conversion rewrites nothing else.
  const defaulted = mergeInto(object, mergePatchBetween(before, simulation.store.encode(draft)) ?? {});
  const patch = JSON.stringify(jsonPatch.compare(object, defaulted as object));
  return { allowed: true, patchType: 'JSONPatch', patch: Buffer.from(patch).toString('base64') };
}

/** Conversion leaves NaN where v1beta1 has text that Go would not read as a duration. */
function* checkDurations(value: unknown, field: string): Generator<FieldError> {
  if (Number.isNaN(value)) yield invalid(field, 'text', 'must be a duration such as 90s or 1h30m');
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    yield* checkDurations(child, Array.isArray(value) ? `${field}[${key}]` : `${field}.${key}`);
  }
}

export function validate(
  webhook: Webhook<KubeObject>,
  request: AdmissionRequest,
  simulation: Simulation,
): object {
  const { apiVersion, kind, metadata } = request.object;
  const object = decode(simulation, request.object);
  // The topology controller tries an edit to learn whether it must replace a template. Providers judge it as new.
  const isTrial = request.dryRun && hasAnnotation(object, TOPOLOGY_DRY_RUN);
  const old = request.oldObject && !isTrial ? decode(simulation, request.oldObject) : undefined;
  const moves = simulation.apiVersion === 'v1beta1' ? (V1BETA1_MOVES[kind] ?? []) : [];
  const causes = [...checkDurations(object.spec, 'spec'), ...webhook.validate(object, old, simulation)].map(
    (fault) => ({
      ...fault,
      field: olderPath(moves, fault.field),
    }),
  );
  if (causes.length === 0) return { allowed: true };

  const group = groupOf(apiVersion);
  const faults = causes.map(({ field, message }) => `${field}: ${message}`).join(', ');
  const message = `${kind}.${group} "${metadata.name}" is invalid: ${causes.length > 1 ? `[${faults}]` : faults}`;
  const details = { name: metadata.name, group, kind, causes };
  return { allowed: false, status: { code: 422, reason: 'Invalid', message, details } };
}
