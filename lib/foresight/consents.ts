/** The losses that the operator must accept before a change is applied. */
import { uniqBy } from 'es-toolkit';
import { consent, type Consent } from '@/lib/plan/consent';
import type { Loss } from './kinds';
import type { Foresight, Prediction } from './prediction';
import { subjectKey, uniqueSubjects } from './subjects';

/** What a prediction destroys. The subjects are the workloads, or the pods without a controller, that suffer it. */
export function lossOf({ kind, subjects, params }: Prediction): Loss | undefined {
  switch (kind) {
    case 'volume-lost':
      return { kind, subjects, params: { certain: params.certain } };
    case 'deleted':
      return {
        kind,
        subjects,
        params: { pods: params.pods.length, certain: params.certain, atOnce: params.atOnce },
      };
    case 'not-recreated':
    case 'local-data':
      return { kind, subjects, params: { pods: params.pods.length, certain: params.certain } };
    case 'stranded':
      return { kind, subjects, params: { fewest: params.fewest, most: params.most } };
    case 'drain-timeout':
      return { kind, subjects: params.workloads, params: {} };
    case 'freed':
    case 'daemon-set-leaves':
      return { kind, subjects, params: { certain: params.certain } };
    case 'no-replacement':
      return { kind, subjects, params: { machines: params.unreplaced } };
    case 'pods-unknown':
      return { kind, subjects, params: { which: params.which } };
    default:
      return undefined;
  }
}

/**
 * One consent for each kind of loss. Drains with different timeouts have a prediction each, and share theirs. A freed
 * machine needs no second consent where the planner has `asked` for one that names it, as Skip drain does.
 */
export function lossConsents({ predictions }: Foresight, asked: Consent[] = []): Consent[] {
  const named = new Set(asked.flatMap(({ subjects }) => subjects.map(subjectKey)));
  const losses = predictions
    .flatMap((prediction) => lossOf(prediction) ?? [])
    .filter(
      ({ kind, subjects }) => kind !== 'freed' || !subjects.every((each) => named.has(subjectKey(each))),
    );
  return uniqBy(losses, ({ kind }) => kind).map(({ kind, params }) => {
    const subjects = losses.filter((loss) => loss.kind === kind).flatMap((loss) => loss.subjects);
    return consent(kind, uniqueSubjects(subjects), params);
  });
}
