import { count } from '@/lib/base/text';
import type { Subject } from '@/lib/plan/subject';
import type { Loss, LossKinds, PodRange } from '@/lib/foresight/kinds';
import { describeDestruction } from './departures';
import { describeWith, fewSubjects, podsThat, WHICH_PODS, type WordingTable } from './phrases';
import { describeLostData } from './volumes';

/** "2 pods", "1 to 3 pods", "up to 3 pods". */
export function describeRange({ fewest, most }: PodRange): string {
  if (fewest === most) return count(most, 'pod');
  return `${fewest > 0 ? fewest : 'up'} to ${count(most, 'pod')}`;
}

/** Each is a clause that can follow "I accept that". */
export const LOSSES: WordingTable<LossKinds> = {
  'volume-lost': describeLostData,
  deleted({ pods, certain, atOnce }) {
    const deleted = atOnce ? 'deleted at once' : 'deleted';
    return certain
      ? podsThat(pods, `is ${deleted}`, `are ${deleted}`)
      : `${count(pods, 'pod')} may be ${deleted}`;
  },
  'not-recreated': ({ pods, certain }) =>
    certain
      ? podsThat(pods, 'is gone for good', 'are gone for good')
      : `${count(pods, 'pod')} may be gone for good`,
  'local-data': ({ pods, certain }) =>
    certain
      ? podsThat(pods, 'loses its local data', 'lose their local data')
      : `${count(pods, 'pod')} may lose local data`,
  stranded: (range) => `${describeRange(range)} ${range.fewest > 0 ? 'will' : 'may'} stay Pending`,
  'drain-timeout': () => 'pods are destroyed when the drain times out',
  freed: ({ certain }, machines) => describeDestruction(machines, certain),
  'daemon-set-leaves': ({ certain }, daemonSets) =>
    `some nodes ${certain ? 'lose' : 'may lose'} ${fewSubjects(daemonSets)}`,
  'no-replacement': ({ machines }) => `${count(machines, 'machine')} may be destroyed and not replaced`,
  'pods-unknown': ({ which }) => `the effect on ${WHICH_PODS[which]} is not known`,
};

export function describeLoss(loss: Loss): string {
  return describeWith(LOSSES, loss);
}

function accepting<Params>(clause: (params: Params, subjects: Subject[]) => string): typeof clause {
  return (params, subjects) => `I accept that ${clause(params, subjects)}.`;
}

export const LOSS_CONSENTS: WordingTable<LossKinds> = {
  'volume-lost': accepting(LOSSES['volume-lost']),
  deleted: accepting(LOSSES.deleted),
  'not-recreated': accepting(LOSSES['not-recreated']),
  'local-data': accepting(LOSSES['local-data']),
  stranded: accepting(LOSSES.stranded),
  'drain-timeout': accepting(LOSSES['drain-timeout']),
  'daemon-set-leaves': accepting(LOSSES['daemon-set-leaves']),
  freed: accepting(LOSSES.freed),
  'no-replacement': accepting(LOSSES['no-replacement']),
  'pods-unknown': accepting(LOSSES['pods-unknown']),
};
