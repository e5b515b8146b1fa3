import { changeWeb, rollingUpdate, ROLLOUT, SCALE_DOWN } from '@/testing/foresight/samples';
import { testPredictions } from '@/testing/foresight/tables';

const GIB = 2 ** 30;
const peak = { kind: 'peak' as const, severity: 'info' as const, subjects: ['MachineDeployment//web'] };

testPredictions([
  {
    ...peak,
    when: 'a rollout makes a machine before it removes one',
    scenario: { change: ROLLOUT },
    params: { peak: { cpus: 12, memoryBytes: 24 * GIB }, today: { cpus: 8, memoryBytes: 16 * GIB } },
    text: { message: 'Needs 12 vCPU and 24 GiB at the peak, against 8 vCPU and 16 GiB today.' },
    unless: 'it removes one first',
    neighbour: { groups: [{ name: 'web', spec: rollingUpdate(0, 1) }] },
  },
  {
    ...peak,
    when: 'the new machines are larger',
    scenario: { change: changeWeb({ cpus: 8 }) },
    text: { message: 'Needs 20 vCPU and 24 GiB at the peak, against 8 vCPU and 16 GiB today.' },
    unless: 'their size is not known',
    neighbour: { change: changeWeb({ cpus: null }) },
  },
  {
    ...peak,
    when: 'a group grows',
    scenario: { change: changeWeb({ replicas: 4 }) },
    text: { message: 'Needs 16 vCPU and 32 GiB, against 8 vCPU and 16 GiB today.' },
    unless: 'it shrinks',
    neighbour: { change: SCALE_DOWN },
  },
  {
    ...peak,
    when: 'a group is made',
    scenario: { groups: [], change: changeWeb({ replicas: 1 }) },
    text: { message: 'Needs 4 vCPU and 8 GiB.' },
    unless: 'it starts without machines',
    neighbour: { change: changeWeb({ replicas: 0 }) },
  },
]);
