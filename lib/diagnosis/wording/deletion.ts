/** Why a machine that is being deleted is still there. */
import { nameList, plural } from '@/lib/base/text';
import { DRAIN_LABEL } from '@/lib/capi/drain';
import type { DiagnosisKinds } from '@/lib/diagnosis/kinds';
import { describeHeldByBudget } from './budget';
import { CHECK_FINALIZER, nounWithNames, podList, withExcerpt, type DiagnosisWording } from './phrases';

const CHECK_DELETION =
  "Check the machine on the platform, and the log of the provider's controller. Removing the finalizer would leave the machine running.";

function describeWaitOrigin({ rules, byLabel }: DiagnosisKinds['drain-pod/completing']): string {
  const label = `the label ${DRAIN_LABEL}=wait-completed`;
  const origins = [...(byLabel ? [label] : []), ...rules.map((rule) => `the MachineDrainRule ${rule}`)];
  return `This wait comes from ${origins.length > 0 ? nameList(origins) : `${label} or a MachineDrainRule`}.`;
}

function describeHooks({ name, step, hooks }: DiagnosisKinds['hook']): string {
  const names = hooks.map((hook) => hook.replace(/.*\//, ''));
  return `Deletion of ${name} waits for ${step} ${nounWithNames('hook', names)}`;
}

export const DELETION_WORDING = {
  'drain-budget': describeHeldByBudget,
  'drain-finalizer': ({ name, pods, finalizers }) => ({
    summary: `Drain of ${name} is held by ${nounWithNames('finalizer', finalizers)} on ${podList(pods)}`,
    nextStep: CHECK_FINALIZER,
  }),
  'drain-pod/eviction-refused': ({ name, pods }) => ({
    summary: `Drain of ${name} is held by ${podList(pods)}, whose eviction fails`,
    nextStep: "Remove what the API server's answer names. The eviction is tried again by itself.",
  }),
  'drain-pod/completing': (params) => ({
    summary: `Drain of ${params.name} waits for ${podList(params.pods)} to complete`,
    nextStep: `Let it finish. The drain goes on once the Pod object is deleted. ${describeWaitOrigin(params)}`,
  }),
  'drain-pod/completed': (params) => ({
    summary: `Drain of ${params.name} waits for ${podList(params.pods)}, which ${plural(params.pods.length, 'has', 'have')} already ended`,
    nextStep: `Delete the pod: Cluster API waits until the Pod object is gone, and its end is not enough. ${describeWaitOrigin(params)}`,
  }),
  'drain-pod/stopping': ({ name, pods }) => ({
    summary: `Drain of ${name} waits for ${podList(pods)} to stop`,
    nextStep: "Wait for the end of its grace period. If that has passed, check the node's kubelet.",
  }),
  volume: ({ name, volumes }) => ({
    summary: `Deletion of ${name} waits for ${volumes.length > 0 ? nounWithNames('volume', volumes) : 'its volumes'} to detach`,
    nextStep: "Check the node's VolumeAttachments and the CSI driver's controller, which does the detaching.",
  }),
  hook: (params) => ({
    summary: describeHooks(params),
    nextStep:
      "A hook has no timeout. Check the controller that set the annotation; if it is gone for good, remove the annotation in the Machine's YAML.",
  }),
  'hook/etcd': (params) => ({
    summary: describeHooks(params),
    nextStep:
      "Check the health of etcd and the log of the control plane's controller. Never remove this hook: it takes the machine's member out of etcd.",
  }),
  'provider/cannot-delete': ({ name, message }) => ({
    summary: withExcerpt(`The provider cannot delete ${name}`, message),
    nextStep: CHECK_DELETION,
  }),
  'provider/not-deleted': ({ name, infrastructureKind = 'machine' }) => ({
    summary: `Deletion of ${name} waits for the provider to delete its ${infrastructureKind}`,
    nextStep: CHECK_DELETION,
  }),
} satisfies Partial<DiagnosisWording>;
