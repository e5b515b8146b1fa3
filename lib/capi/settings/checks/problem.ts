/** The rules that an edit of a setting can break. Each becomes a blocker of its kind. */
import type { Kinded } from '@/lib/base/kinded';
import type { Path } from '@/lib/base/path';

type NoParams = Record<string, never>;

export interface SettingRules {
  'invalid/not-whole': { least: number };
  'invalid/too-large': NoParams;
  'invalid/not-seconds': { least: number; most: number };
  'invalid/not-count-or-share': { mostPercent: number };
  'invalid/not-an-option': { options: readonly string[] };
  'invalid/partial-version': NoParams;
  'invalid/template-only': NoParams;
  'invalid/count-is-autoscaled': NoParams;
  'invalid/no-count': NoParams;
  'invalid/no-etcd-member': NoParams;
  'invalid/even-etcd-members': { members: number };
  'invalid/count-needs-surge': NoParams;
  'invalid/one-bound': NoParams;
  'invalid/minimum-below-two': NoParams;
  'invalid/maximum-below-minimum': { min: number };
  'invalid/rollout-cannot-start': NoParams;
  'invalid/control-plane-surge': { machines: number };
  'invalid/surge-needs-three': NoParams;
  'invalid/control-plane-role': { role: string };
  'invalid/role-as-label': { key: string; role: string };
  'invalid/reserved-node-label': { key: string };
  'invalid/file-too-large': { mostBytes: number };
  'invalid/too-many-taints': { most: number; excess: number };
  'invalid/repeated-taint-key': { key: string };
  'invalid/no-taint-key': NoParams;
  'invalid/reserved-taint-key': { key: string };
  'invalid/no-condition-type': NoParams;
  'invalid/repeated-condition': { type: string; status: string };
  'invalid/healthy-condition': NoParams;
  'invalid/short-startup-timeout': { least: number };
  'invalid/unhealthy-range': NoParams;
}

/** `invalid` quotes a reader of syntax, such as that of a label. `path` is the place inside the value. */
export type SettingProblem = Kinded<SettingRules & { invalid: { problem: string } }> & { path?: Path };

export type CheckResult = SettingProblem | undefined | (SettingProblem | undefined)[];

export interface GroupTraits {
  controlPlane: boolean;
  /** Its machines are the members of etcd. */
  hostsEtcd: boolean;
}

export interface SettingEdit<Value, Others = unknown> extends GroupTraits {
  before: Value;
  after: Value;
  /** The group's settings after the edit. A check names in its type those that it reads. */
  others: Others;
  allowFewerThanTwo?: boolean;
}

export function broken<Kind extends keyof SettingRules>(
  kind: Kind,
  params: SettingRules[Kind],
): SettingProblem {
  return { kind, params } as SettingProblem;
}

export function badSyntax(problem: string | undefined): SettingProblem | undefined {
  return problem ? { kind: 'invalid', params: { problem } } : undefined;
}

export function at(path: Path, problem: SettingProblem | undefined): SettingProblem | undefined {
  return problem && { ...problem, path };
}
