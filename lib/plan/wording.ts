import { describeOwner } from '@/lib/kube/gitops';
import type { Revision } from '@/lib/kube/draft';
import type { ObjectRef } from '@/lib/kube/object';
import type { PlanKinds, Wording } from './kinds';
import { objectSubject, type Subject } from './subject';
import { targetOf, verbOf } from './write';

export const AFTER_EARLIER_STEPS = 'It builds on an earlier step, so it is tried when its turn comes.';
export const READ_ONLY = 'Nodedeck runs with --read-only, so it writes nothing.';

/** "MachineDeployment default". */
export function describeSubjects(subjects: Subject[]): string {
  return subjects.map(({ kind, name }) => `${kind} ${name}`).join(', ');
}

/** "delete Machine default-x7k2p". */
export function describeWrite(write: Revision): string {
  return `${verbOf(write)} ${describeSubjects([objectSubject(targetOf(write))])}`;
}

export const PLAN_WORDING: Wording<PlanKinds> = {
  findings: {
    invalid: ({ problem }) => problem,
    refused: ({ message, fieldPath }, subjects) =>
      fieldPath ? `${describeSubjects(subjects)}, ${fieldPath}: ${message}` : message,
    'refused/missing-right': ({ message }) => message,
    'api-server/warning': ({ message }) => `The API server warns: ${message}`,
    'api-server/skipped-write': ({ verb, message }, subjects) =>
      `Cannot ${verb} ${describeSubjects(subjects)}, and the others go on without it: ${message}`,
    gitops: ({ owner }, subjects) => `${describeSubjects(subjects)}: ${describeOwner(owner)}`,
    'read-only': () => READ_ONLY,
  },
  consents: {
    'typed-name': (_, subjects) => `Confirm the change to ${describeSubjects(subjects)} by typing its name.`,
  },
};

export function describeUnacknowledged({ kind, name }: ObjectRef, seconds: number): string {
  return `Cluster API has not confirmed within ${seconds} seconds that it has seen the change to ${kind} ${name}, so it is not safe to go on. Check that its controllers are running and that the ${kind} is not paused, and try again.`;
}

export function describeUnlocked(refusal: string): string {
  return `This change was not protected from one that someone else made at the same moment, because Nodedeck could not use its lock: ${refusal}`;
}
