import { count, nameList } from '@/lib/base/text';
import type { TextOf, Wording } from '@/lib/plan/kinds';
import { namesOf, qualifiedName, type Subject } from '@/lib/plan/subject';
import { describeSubjects } from '@/lib/plan/wording';
import { COSTS } from './costs';
import type { RemedyKinds, SkippedStep } from './kinds';

export const STEP_NAMES: Record<SkippedStep, string> = {
  'skip-drain': 'drain',
  'skip-volume-wait': 'volume wait',
};

const name = (subjects: Subject[]): string => nameList(namesOf(subjects));
const fullName = (subjects: Subject[]): string => nameList(subjects.map(qualifiedName));

function describeSkip(step: SkippedStep, machine: Subject[]): TextOf<'actions'> {
  const what = `the ${STEP_NAMES[step]} of ${name(machine)}`;
  return { title: `Skip ${what}`, accepted: `Skipping ${what}` };
}

export const REMEDY_WORDING: Wording<RemedyKinds> = {
  findings: {
    'gone/remedy-pod': (_, pod) => `The pod ${fullName(pod)} does not exist, or no longer does.`,
    'moved/pod': ({ node }, pod) =>
      `The pod ${fullName(pod)} is no longer on ${node}, so it holds nothing up there.`,
    mirror: () => 'It mirrors a static pod, which only its kubelet can stop.',
    'already-deleting': () =>
      "It is being deleted already, and goes when its node's kubelet reports that it has stopped.",
    'finalizers-removed': () => COSTS.removeFinalizers,
    'pod-deleted': () => COSTS.deletePod,
    'budgets-unknown/delete-pod': () => 'Its disruption budgets could not be read, so none was checked.',
    'budget-broken': ({ required, left }, budget) =>
      `Budget ${fullName(budget)} needs ${count(required, 'healthy pod')}, and is left with ${left}.`,
    'pod-owner': (_, owner) => `It belongs to ${describeSubjects(owner)}.`,

    'gone/remedy-machine': (_, machine) => `This cluster has no Machine ${name(machine)}, or no longer does.`,
    'not-deleting': ({ step }, machine) =>
      `${name(machine)} is not being deleted, so it has no ${STEP_NAMES[step]} to skip.`,
    'skip-drain': () => COSTS.skipDrain,
    'skip-volume-wait': () => COSTS.skipVolumeWait,
    'paused/machine-deletion': (_, paused) =>
      `Nothing happens until the ${nameList(paused.map(({ kind }) => kind))} is no longer paused.`,
    'volumes-next': () => 'If those pods have volumes attached, the deletion waits for them next.',

    'gone/remedy-node': (_, node) => `The node ${name(node)} does not exist, or no longer does.`,
    'node-ready': (_, node) => `${name(node)} is Ready, so its machine is running. Drain it instead.`,
    'out-of-service': () => COSTS.markOutOfService,
    'kubelet-reported': () =>
      'Its kubelet itself reported it as not Ready, so the machine was running then and may still be.',
    'taint-stays': () => 'Remove the taint if the machine comes back into use.',
  },
  consents: {
    'stop-pod': (_, pod) => `Stop ${fullName(pod)} now`,
    'remove-finalizers': ({ finalizers }) => `Give up the clean-up of ${nameList(finalizers)}`,
    'skip-drain': (_, machine) => `Destroy ${name(machine)} with its pods still on it`,
    'skip-volume-wait': (_, machine) => `Destroy ${name(machine)} with its volumes still attached`,
    'node-powered-off': (_, node) => `I have confirmed that ${name(node)} is powered off`,
  },
  actions: {
    'delete-pod': (_, pod) => ({
      title: `Delete pod ${fullName(pod)}`,
      accepted: `Deleting pod ${fullName(pod)}`,
    }),
    'skip-drain': (_, machine) => describeSkip('skip-drain', machine),
    'skip-volume-wait': (_, machine) => describeSkip('skip-volume-wait', machine),
    'mark-out-of-service': (_, node) => ({
      title: `Mark ${name(node)} out of service`,
      accepted: `Marked ${name(node)} out of service`,
    }),
  },
};
