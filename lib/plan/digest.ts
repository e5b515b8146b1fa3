/**
 * What the operator agreed to, as a set of hashes. A fresh plan may have less to do than the reviewed one, as after an
 * interrupted apply, but nothing else. Resource versions and statuses stay out, or a busy cluster could never be changed.
 */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { isSubset, range, uniq } from 'es-toolkit';
import { refOf } from '@/lib/kube/object';
import { isAlarming } from './finding';
import type { NodeImpact } from './node-impact';
import { patchOf } from './patch';
import type { Plan } from './plan';
import type { Subject } from './subject';
import { targetOf, type Write } from './write';

interface Digested {
  kind: string;
  subjects: Subject[];
  context?: string[];
}

const HASH_BYTES = 10;
const SEPARATOR = '.';

function hash(item: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(item))).subarray(0, HASH_BYTES));
}

function writeItem(write: Write): unknown {
  const { before, after, origins, digestContent } = write;
  const content = digestContent ?? (before && after ? patchOf(before, after, origins) : after);
  return ['write', refOf(targetOf(write)), before?.metadata.uid, content];
}

/** One item for the kind and one for each subject, so that losing a subject is covered and gaining one is not. */
export function statementItems(table: string, { kind, subjects, context }: Digested): unknown[] {
  const item = [table, kind, context];
  return [item, ...subjects.map((subject) => [...item, subject.kind, subject.namespace, subject.name])];
}

/** `predicted` are foresight's items: one for each group's machines, and one for each loss and workload. */
export function digestOf(plan: Plan, { reboots }: NodeImpact, predicted: unknown[]): string {
  const items = [
    ...plan.writes.map(writeItem),
    ...(plan.premises ?? []).map((premise) => ['premise', premise]),
    ...plan.findings.filter(isAlarming).flatMap((finding) => statementItems('finding', finding)),
    ...plan.consents.flatMap((consent) => statementItems('consent', consent)),
    ...reboots.flatMap(({ nodes }) => nodes.map(({ name }) => ['reboot', name])),
    ...reboots.flatMap(({ pool, atOnce }) => range(atOnce).map((place) => ['at once', pool, place])),
    ...predicted.map((item) => ['foresight', item]),
  ];
  return digestOfItems(items);
}

export function digestOfItems(items: unknown[]): string {
  return uniq(items.map(hash)).join(SEPARATOR);
}

/** Covers all that any of them covers. */
export function unionOfDigests(digests: string[]): string {
  return uniq(digests.filter(Boolean).flatMap((digest) => digest.split(SEPARATOR))).join(SEPARATOR);
}

export function isCoveredBy(fresh: string, reviewed: string): boolean {
  return fresh === '' || isSubset(reviewed.split(SEPARATOR), fresh.split(SEPARATOR));
}

export function wasReviewed(write: Write, reviewed: string): boolean {
  return isCoveredBy(hash(writeItem(write)), reviewed);
}

export function wasPremise(premise: unknown, reviewed: string): boolean {
  return isCoveredBy(hash(['premise', premise]), reviewed);
}
