import semver from 'semver';
import {
  AUTOSCALER_MAX,
  AUTOSCALER_MIN,
  CONTROL_PLANE_ROLE,
  OUTDATED_TAINT,
  UNINITIALIZED_TAINT,
} from '@/sandbox/api/names';
import type { IntOrPercent, MachineTaint } from '@/sandbox/api/types';
import { isIntOrPercent } from '@/sandbox/api/values';
import type { Simulation } from '@/sandbox/api/simulation';
import { annotationOf, type KubeObject, type TemplateMetadata } from '@/sandbox/kube/object';

/** `field` is the path in v1beta2. */
export interface FieldError {
  field: string;
  reason: string;
  message: string;
}

export type FieldErrors = Generator<FieldError>;

/** The admission webhooks of one kind. Objects come in their v1beta2 shape; `old` is absent on creation. */
export interface Webhook<T extends KubeObject> {
  setDefaults?(object: T, old: T | undefined, simulation: Simulation): void;
  validate(object: T, old: T | undefined, simulation: Simulation): FieldErrors;
}

export const invalid = (field: string, value: unknown, why: string): FieldError => ({
  field,
  reason: 'FieldValueInvalid',
  message: `Invalid value: ${JSON.stringify(value)}: ${why}`,
});

export const forbidden = (field: string, why: string): FieldError => ({
  field,
  reason: 'FieldValueForbidden',
  message: `Forbidden: ${why}`,
});

const NAME = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const DOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE =
  "must be at most 63 letters, digits, '-', '_' or '.', and start and end with a letter or digit";

export function* checkLabelValue(field: string, value = ''): FieldErrors {
  if (value !== '' && !NAME.test(value)) yield invalid(field, value, `a valid label ${NAME_RULE}`);
}

function* checkKey(field: string, key: string): FieldErrors {
  const slash = key.indexOf('/');
  if (!NAME.test(key.slice(slash + 1))) yield invalid(field, key, `name part ${NAME_RULE}`);
  if (slash >= 0 && !DOMAIN.test(key.slice(0, slash))) {
    yield invalid(field, key, 'prefix part must be a lowercase RFC 1123 subdomain');
  }
}

export function* checkMetadata(field: string, metadata: TemplateMetadata = {}): FieldErrors {
  for (const [key, value] of Object.entries(metadata.labels ?? {})) {
    yield* checkKey(`${field}.labels`, key);
    yield* checkLabelValue(`${field}.labels`, value);
  }
  for (const key of Object.keys(metadata.annotations ?? {}))
    yield* checkKey(`${field}.annotations`, key.toLowerCase());
}

export function* checkIntOrPercent(field: string, value: IntOrPercent | undefined): FieldErrors {
  if (value !== undefined && !isIntOrPercent(value))
    yield invalid(field, value, 'must be either an int or a percentage');
}

export const withV = (version: string): string => (version.startsWith('v') ? version : `v${version}`);

export function* checkVersion(field: string, version: string | undefined): FieldErrors {
  if (version !== undefined && !semver.valid(version))
    yield invalid(field, version, 'must be a valid semantic version');
}

function whyReserved(key: string, role: 'worker' | 'control plane'): string | undefined {
  if (key === UNINITIALIZED_TAINT || key === OUTDATED_TAINT) return 'taint key is not allowed';
  if (key === 'node-role.kubernetes.io/master') return 'taint is deprecated and should not be used anymore';
  if (key === CONTROL_PLANE_ROLE && role === 'worker') return 'taint is not allowed for worker Machines';
  const prefix = /^node\.(cloudprovider\.)?kubernetes\.io\//.exec(key)?.[0];
  if (prefix && key !== 'node.kubernetes.io/out-of-service')
    return `taint key must not have the prefix ${prefix}`;
  return undefined;
}

export function* checkTaints(
  field: string,
  taints: MachineTaint[] | undefined,
  role: 'worker' | 'control plane',
  { taintGate }: Simulation,
): FieldErrors {
  if (taints?.length && !taintGate) {
    yield forbidden(
      field,
      'taints are not allowed to be set when the feature gate MachineTaintPropagation is disabled',
    );
  }
  for (const [index, { key, value }] of (taints ?? []).entries()) {
    yield* checkKey(`${field}[${index}].key`, key);
    yield* checkLabelValue(`${field}[${index}].value`, value);
    const reserved = whyReserved(key, role);
    if (reserved) yield invalid(`${field}[${index}].key`, key, reserved);
  }
}

/** Thrown while defaulting, to refuse the request. */
export class Refusal extends Error {}

/** The count of a group that leaves it out: 1, unless the autoscaler has a range for it. */
export function defaultReplicas(group: KubeObject, oldReplicas: number | undefined): number {
  if ([AUTOSCALER_MIN, AUTOSCALER_MAX].some((key) => annotationOf(group, key) === undefined)) return 1;
  const bound = (key: string): number => {
    const text = annotationOf(group, key) ?? '';
    if (/^[-+]?\d+$/.test(text)) return Number(text);
    throw new Refusal(`failed to calculate replicas: could not parse the value of the "${key}" annotation`);
  };
  const [least, most] = [bound(AUTOSCALER_MIN), bound(AUTOSCALER_MAX)];
  return oldReplicas === undefined || oldReplicas < least ? least : Math.min(oldReplicas, most);
}
