/** What the operator must agree to before a change is applied. Each consent names a loss, and none replaces another. */
import { uniq } from 'es-toolkit';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Statement } from './finding';
import type { Kinds } from './kinds';
import { namesOf, type Subject } from './subject';

export type ConsentKind = keyof Kinds<'consents'>;
export type Consent<Kind extends ConsentKind = ConsentKind> = Statement<Kinds<'consents'>, Kind>;

/** The digest covers its kind and each of its subjects, so it never extends to a subject that comes later. */
export function consent<Kind extends ConsentKind>(
  kind: Kind,
  subjects: Subject[],
  params: Kinds<'consents'>[Kind],
): Consent {
  return { kind, severity: 'danger', subjects, params } as Consent;
}

export function typedNameConsent(subject: Subject): Consent {
  return consent('typed-name', [subject], {});
}

/** Every other consent is given by typing a name. */
export function takesTick({ kind }: Pick<Consent, 'kind'>): boolean {
  return kind !== 'typed-name';
}

/** When several objects ask for their name, the operator types the cluster's. */
export function nameToType(consents: Consent[], cluster: ClusterRef): string | undefined {
  const names = uniq(
    consents.filter((each) => !takesTick(each)).flatMap(({ subjects }) => namesOf(subjects)),
  );
  return names.length > 1 ? cluster.name : names[0];
}
