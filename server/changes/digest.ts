import { createHash } from 'node:crypto';
import { subjectOf, type Plan, type Write } from '@/lib/changes/plan';
import { patchOf } from '@/lib/changes/patch';
import { isAlarming, type Foresight } from '@/lib/foresight/prediction';
import type { GroupEffect } from '@/lib/impact/machines';
import { refOf } from '@/lib/kube/object';

function hash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 16);
}

function contentOf(write: Write): unknown {
  const { before, after, origins, essence } = write;
  return [
    refOf(subjectOf(write)),
    before?.metadata.uid,
    essence ?? (before && after ? patchOf(before, after, origins) : after),
  ];
}

/**
 * What the operator agreed to: the values written, the machines that go and the kinds of warning. Resource
 * versions and statuses stay out, or a busy cluster could never be changed.
 */
export function digestOf(plan: Plan, effects: GroupEffect[], { predictions }: Foresight): string {
  const machines = effects.map(({ going, pace, ...effect }) => [effect, going.map(({ uid }) => uid).sort()]);
  const warnings = [...plan.warnings, ...predictions.filter(isAlarming)];
  const rebooted = (plan.reboots ?? []).flatMap(({ nodes }) => nodes.map(({ name }) => name));
  const parts = [machines, ...rebooted, ...plan.writes.map(contentOf), ...warnings.map(({ kind }) => kind)];
  return [...new Set(parts.map(hash))].join('.');
}

export function wasReviewed(write: Write, reviewed: string): boolean {
  return isCoveredBy(hash(contentOf(write)), reviewed);
}

/** A fresh plan may have less to do than the reviewed one, as after an interrupted apply, but nothing else. */
export function isCoveredBy(fresh: string, reviewed: string): boolean {
  const agreed = reviewed.split('.');
  return fresh.split('.').every((part) => agreed.includes(part));
}
