/** Lets a Machine's deletion go on past a step at which it waits. */
import { withValue } from '@/lib/base/path';
import { MACHINE } from '@/lib/capi/api';
import { SKIP_DRAIN, SKIP_VOLUME_WAIT } from '@/lib/capi/deletion';
import { toMachine } from '@/lib/capi/machine';
import { isFrozen } from '@/lib/capi/pause';
import type { KubeObject } from '@/lib/kube/object';
import { consent } from '@/lib/plan/consent';
import { blocker, note, warning } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject, subjectFor } from '@/lib/plan/subject';
import { skippedStepRow } from './describe';
import type { SkippedStep } from './kinds';
import type { RemedyChange } from './schemas';

const ANNOTATIONS: Record<SkippedStep, string> = {
  'skip-drain': SKIP_DRAIN,
  'skip-volume-wait': SKIP_VOLUME_WAIT,
};

export function planSkipStep(
  { type: step, machine: name }: Extract<RemedyChange, { machine: string }>,
  object: KubeObject | undefined,
  cluster: KubeObject | undefined,
): Proposal {
  const subjects = [subjectFor(MACHINE.kind, { name, namespace: cluster?.metadata.namespace })];
  const asked = action(step, subjects, {});
  const machine = object && toMachine(object);
  if (!object || !machine || !cluster || machine.cluster !== cluster.metadata.name)
    return propose(asked, [blocker('gone/remedy-machine', subjects, {})]);
  // The annotation would lie in wait, and surprise whoever deletes the machine one day.
  if (!machine.deletedAt) return propose(asked, [blocker('not-deleting', subjects, { step })]);
  if (object.metadata.annotations?.[ANNOTATIONS[step]] !== undefined) return propose(asked);

  const proposal = propose(asked, [warning(step, subjects, {})]);
  const { plan, summary, impact } = proposal;
  const after = withValue(object, ['metadata', 'annotations', ANNOTATIONS[step]], 'true');
  summary.fields.push(skippedStepRow(name, step));
  plan.writes.push({ on: 'management', before: object, after, origins: [], commits: true });
  plan.consents.push(consent(step, subjects, {}));
  const paused = isFrozen(cluster) ? cluster : machine.unsettled?.paused && object;
  if (paused) plan.findings.push(warning('paused/machine-deletion', [objectSubject(paused)], {}));
  if (step === 'skip-drain') {
    plan.findings.push(note('volumes-next', subjects, {}));
    if (machine.nodeName) impact.disruptions.push({ node: machine.nodeName, how: 'remove' });
  }
  return proposal;
}
