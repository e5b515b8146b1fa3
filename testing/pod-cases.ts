// Pods in every state that a kubelet can report, and in some that none would.
import fc from 'fast-check';

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = <T>(value: T) =>
  fc.constantFrom<T | undefined>(undefined, undefined, undefined, undefined, value);

const terminated = fc.record({
  exitCode: fc.constantFrom(0, 0, 1, 137),
  signal: rarely(9),
  reason: maybe(fc.constantFrom('Completed', 'Completed', 'Error', 'OOMKilled')),
  // Years back, so that the age in the table holds still.
  finishedAt: maybe(fc.constantFrom('2001-06-01T00:00:00Z', '2005-06-01T00:00:00Z')),
});

const waiting = fc.record({
  reason: maybe(
    fc.constantFrom('PodInitializing', 'ContainerCreating', 'CrashLoopBackOff', 'ImagePullBackOff'),
  ),
});

const containerStatus = fc.record({
  ready: fc.boolean(),
  started: maybe(fc.boolean()),
  restartCount: fc.constantFrom(0, 0, 1, 7),
  state: fc.oneof(
    { weight: 3, arbitrary: fc.constant({ running: {} }) },
    { weight: 2, arbitrary: fc.constant({ terminated: { exitCode: 0, reason: 'Completed' } }) },
    { weight: 2, arbitrary: fc.record({ terminated }) },
    { weight: 2, arbitrary: fc.record({ waiting }) },
    { weight: 1, arbitrary: fc.constant({}) },
  ),
  lastState: maybe(fc.record({ terminated })),
});

const condition = (type: string, reason?: string) =>
  maybe(
    fc.record({ type: fc.constant(type), status: fc.constantFrom('True', 'False'), reason: rarely(reason) }),
  );

export const podCase = fc.record({
  inits: fc.array(fc.record({ sidecar: fc.boolean(), status: containerStatus }), { maxLength: 2 }),
  apps: fc.array(containerStatus, { minLength: 1, maxLength: 3 }),
  unreported: rarely(true),
  deleted: rarely(true),
  phase: fc.constantFrom('Pending', 'Running', 'Running', 'Succeeded', 'Failed', 'Unknown'),
  reason: fc.oneof(rarely('Evicted'), rarely('NodeLost')),
  conditions: fc.tuple(
    condition('Ready'),
    condition('Initialized'),
    condition('PodScheduled', 'SchedulingGated'),
  ),
});

type PodCase = typeof podCase extends fc.Arbitrary<infer Case> ? Case : never;

/** No scheduler has its name, so nothing but the test writes to it. */
export function podOf(
  name: string,
  { inits, apps, unreported, deleted, phase, reason, conditions }: PodCase,
) {
  const named = (prefix: string) => (fields: object, index: number) => ({
    name: `${prefix}${index}`,
    image: 'app:1',
    ...fields,
  });
  const spec = {
    schedulerName: 'nobody',
    automountServiceAccountToken: false,
    initContainers: inits
      .map(({ sidecar }) => (sidecar ? { restartPolicy: 'Always' } : {}))
      .map(named('init')),
    containers: apps.map(() => ({})).map(named('app')),
  };
  const reported = {
    initContainerStatuses: inits.map(({ status }) => status).map(named('init')),
    containerStatuses: apps.map(named('app')),
  };
  return {
    pod: {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, finalizers: deleted ? ['example.com/held'] : [] },
      spec,
    },
    status: { phase, reason, conditions: conditions.filter(Boolean), ...(!unreported && reported) },
    deleted,
  };
}
