/** Why a machine has no node, or one that is not Ready. */
import type { NodeDownParams } from '@/lib/diagnosis/kinds';
import {
  describeReadError,
  unknownCause,
  withExcerpt,
  type DiagnosisText,
  type DiagnosisWording,
} from './phrases';

const FIX_ON_PLATFORM =
  'Remove the cause on the platform. If it lies in the machine template, correct it in Group Configuration, which replaces this machine.';

const STATES = {
  deleting: 'is still being deleted',
  'not-ready': 'is not Ready as a Machine',
  'no-node': 'has no node',
};

export function describeNodeDown({ name, message, outOfService }: NodeDownParams): DiagnosisText {
  return {
    summary: withExcerpt(`Node ${name} is not Ready`, message),
    nextStep: outOfService
      ? 'It is marked out of service. Replace the machine, or remove that taint once it runs again.'
      : 'Check on the platform whether the machine runs. If it does, check its kubelet and its network.',
  };
}

export const MACHINE_WORDING = {
  'provider/cannot-create': ({ name, message }) => ({
    summary: withExcerpt(`The provider cannot create ${name}`, message),
    nextStep: FIX_ON_PLATFORM,
  }),
  'provider/not-created': ({ name, message }) => ({
    summary: withExcerpt(`The provider has not created ${name}`, message),
    nextStep: FIX_ON_PLATFORM,
  }),
  'provider/failed': ({ name, message }) => ({
    summary: withExcerpt(`The provider reports a failure of ${name}`, message),
    nextStep: FIX_ON_PLATFORM,
  }),
  'never-joined': ({ name }) => ({
    summary: `${name} was created, but its node never joined`,
    nextStep:
      "Read the bootstrap log and the kubelet's log on the machine's console, and check that it can reach the API server.",
  }),
  'never-joined/provider-id': ({ name }) => ({
    summary: `Node ${name} lacks the provider ID of its machine, so Cluster API does not see it`,
    nextStep: 'Check the cloud controller manager, which sets the provider ID.',
  }),
  'node-down': describeNodeDown,
  'unknown/machine': ({ name, state, readErrors }) =>
    unknownCause(`${name} ${STATES[state]}`, readErrors.map(describeReadError)),
} satisfies Partial<DiagnosisWording>;
