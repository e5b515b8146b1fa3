/** What is wrong with a replica that is not Ready. */
import { count } from '@/lib/base/text';
import { describeNoFit } from '@/lib/scheduling/reasons';
import type { PodTrouble } from '@/lib/diagnosis/kinds';
import { withExcerpt } from './phrases';
import { describeGoneVolumes, POD_WORDING, schedulerSays } from './pod';

/** `brief` and `full` both follow the pod's name. */
interface TroubleText {
  brief: string;
  full: string;
  nextStep: string;
}

const OPEN_POD = 'Open the pod for its events and its log.';

/** The kubelet's messages come with or without a full stop. */
const quoting = (statement: string, message?: string): string =>
  `${withExcerpt(statement, message).replace(/\.$/, '')}.`;

export function describeTrouble({ kind, params }: PodTrouble): TroubleText {
  switch (kind) {
    case 'unschedulable/volume-lost':
      return {
        brief: 'has lost its volume',
        full: `is Pending, and has lost its volume. ${describeGoneVolumes(params.volumes)}.`,
        nextStep: POD_WORDING[kind](params).nextStep,
      };
    case 'unschedulable':
      return {
        brief: `is Pending: it ${describeNoFit(params.reason)}`,
        full: `is Pending. No node takes it: it ${describeNoFit(params.reason)}.`,
        nextStep: POD_WORDING[kind](params).nextStep,
      };
    case 'unschedulable/scheduler-message':
      return {
        brief: 'is Pending',
        full: `is Pending. ${schedulerSays(params.message)}.`,
        nextStep: POD_WORDING[kind](params).nextStep,
      };
    case 'unknown/pending-pod':
      return {
        brief: 'is Pending',
        full: 'is Pending although a node has room for it, and the scheduler has given no reason.',
        nextStep: POD_WORDING[kind](params).nextStep,
      };
    case 'node-down':
      return {
        brief: 'is on a node that is not Ready',
        full: `is on the node ${params.node}, which is not Ready.`,
        nextStep: `Repair or replace ${params.node}.`,
      };
    case 'image':
      return {
        brief: 'cannot pull its image',
        full: quoting(`cannot pull its image (${params.status})`, params.message),
        nextStep: "Check the image's name, the pull secret, and whether the node can reach the registry.",
      };
    case 'crash':
      return {
        brief: 'keeps crashing',
        full: `keeps crashing (${params.status}), and has restarted ${count(params.restarts, 'time')}.`,
        nextStep: OPEN_POD,
      };
    case 'probe':
      return {
        brief: 'is not Ready',
        full: 'runs, but has not passed its startup or readiness probe.',
        nextStep: OPEN_POD,
      };
    case 'not-started':
      return {
        brief: 'has not started',
        full: quoting(`has not started (${params.status})`, params.message),
        nextStep: OPEN_POD,
      };
    case 'terminating':
      return {
        brief: 'is still stopping',
        full: 'is still stopping.',
        nextStep: 'Wait for the pod that replaces it.',
      };
  }
}
