/** What the planners of nodes share. */
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { emptyPlan, type Plan, type Write } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import type { Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import type { Path } from '@/lib/kube/path';
import { count } from '@/lib/text';

/** One name of a change, and what a fresh read found under it. */
export interface Target {
  name: string;
  node?: Node & { object: KubeObject };
  machine?: Machine & { object: KubeObject };
  group?: Group;
}

export type NodeTarget = Target & Required<Pick<Target, 'node'>>;
export type MachineTarget = Target & Required<Pick<Target, 'machine'>>;

/** Who asks, and when. */
export interface Occasion {
  changeId: string;
  by: string;
  now: number;
}

/** A path and its new value. `undefined` removes it. */
export type Edit = [path: Path, value: unknown];

export const UNSCHEDULABLE: Path = ['spec', 'unschedulable'];

export function annotationPath(key: string): Path {
  return ['metadata', 'annotations', key];
}

/** "web-1", or "3 nodes". */
export function subjectName(targets: { name: string }[]): string {
  const [only] = targets;
  return only && targets.length === 1 ? only.name : count(targets.length, 'node');
}

export function planFor(targets: Target[], verb: string, accepted: string): Plan {
  return emptyPlan(`${verb} ${subjectName(targets)}`, `${accepted} ${subjectName(targets)}`);
}

export function skip(plan: Plan, { name }: Target, why: string): void {
  plan.notes.push({ kind: 'skipped', message: `${name} is skipped: ${why}.` });
}

/** The targets that have a node. The others get a note. */
export function withNodes(plan: Plan, targets: Target[]): NodeTarget[] {
  for (const target of targets) if (!target.node) skip(plan, target, 'there is no such node');
  return targets.filter((target): target is NodeTarget => !!target.node);
}

/** A write that can be undone, or none when the object is already as the edits would make it. */
export function editing(on: Write['on'], object: KubeObject, edits: Edit[], more?: Partial<Write>): Write[] {
  const draft = new Draft([object]);
  for (const [path, value] of edits) draft.set(object, path, value, 'nodes');
  return draft.revisions.map((revision) => ({ ...revision, on, commits: false, ...more }));
}

export function deleting(on: Write['on'], object: KubeObject): Write {
  return { before: object, origins: [], on, commits: true };
}
