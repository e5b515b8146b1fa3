// Nodes and pods drawn from a small vocabulary, so that near misses and exact fits are common.
import fc from 'fast-check';

const oneOf = fc.constantFrom;
/** Present once in `times`. */
const rarely = <T>(times: number, arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: times - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const some = <T>(arbitrary: fc.Arbitrary<T>, maxLength: number) =>
  fc.array(arbitrary, { minLength: 1, maxLength });

export const RUNTIME_CLASS = {
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name: 'heavy' },
  handler: 'heavy',
  overhead: { podFixed: { cpu: '300m', memory: '256Mi' } },
};

const labelValue = oneOf('a', 'b', '', '4', '16', '007');
const labelKey = oneOf('disk', 'example.com/cores');
const taintKey = oneOf('dedicated', 'example.com/spot');
const effect = oneOf('NoSchedule', 'NoExecute', 'PreferNoSchedule');

export const nodeShape = fc.record({
  labels: fc.record({ disk: rarely(1, labelValue), 'example.com/cores': rarely(2, labelValue) }),
  taints: rarely(
    3,
    fc.uniqueArray(fc.record({ key: taintKey, value: oneOf(undefined, 'a', 'b'), effect }), {
      minLength: 1,
      maxLength: 2,
      selector: (taint) => taint.key + taint.effect,
    }),
  ),
  unschedulable: rarely(8, fc.constant(true)),
  allocatable: fc.record({
    cpu: oneOf('1', '1900m', '3', '4'),
    memory: oneOf('2Gi', '4G', '6144Mi'),
    pods: oneOf('2', '4', '110', '110'),
    'ephemeral-storage': oneOf('2Gi', '20Gi'),
    'example.com/gpu': rarely(2, oneOf('1', '2')),
  }),
});

const amounts = fc.record({
  cpu: oneOf(undefined, '0', '100m', '0.2', '300m', '700m', '1'),
  memory: oneOf(undefined, '0', '128Mi', '512Mi', '1e9', '1Gi', '0.1Gi'),
  'ephemeral-storage': rarely(8, oneOf('1Gi', '3Gi')),
});

const resources = fc.oneof(
  { weight: 5, arbitrary: amounts.map((requests) => ({ requests })) },
  { weight: 2, arbitrary: amounts.map((limits) => ({ limits })) },
  { weight: 1, arbitrary: fc.constant({ limits: { 'example.com/gpu': '1' } }) },
  { weight: 1, arbitrary: fc.constant({}) },
);

const port = fc.record({
  protocol: oneOf(undefined, undefined, 'TCP', 'UDP'),
  hostIP: oneOf(undefined, '0.0.0.0', '10.0.0.1', '10.0.0.2'),
});

const requirement = fc.oneof(
  fc.record({ key: labelKey, operator: oneOf('In', 'NotIn'), values: some(labelValue, 3) }),
  fc.record({ key: labelKey, operator: oneOf('Exists', 'DoesNotExist') }),
  fc.record({ key: labelKey, operator: oneOf('Gt', 'Lt'), values: some(oneOf('4', '7', '10', 'many'), 1) }),
);

const toleration = fc.oneof(
  fc.record({
    key: taintKey,
    operator: oneOf('Equal', undefined),
    value: oneOf(undefined, 'a', 'b'),
    effect: rarely(2, effect),
  }),
  fc.record({
    key: fc.oneof(taintKey, oneOf(undefined, 'node.kubernetes.io/unschedulable')),
    operator: fc.constant('Exists'),
    effect: rarely(2, effect),
  }),
);

/** The spec of a pod, as a workload's template would have it. */
export function podSpec(nodeNames: string[]) {
  const byName = fc.record({
    key: fc.constant('metadata.name'),
    operator: oneOf('In', 'NotIn'),
    values: some(oneOf(...nodeNames), 1),
  });
  const term = fc.record({
    matchExpressions: fc.oneof(
      { weight: 6, arbitrary: some(requirement, 2) },
      { weight: 1, arbitrary: fc.constant([]) },
    ),
    matchFields: rarely(5, some(byName, 1)),
  });
  return fc
    .record({
      containers: some(resources, 2),
      init: rarely(3, some(fc.record({ resources, restartPolicy: oneOf(undefined, 'Always') }), 3)),
      port: rarely(3, port),
      portOn: oneOf('container', 'container', 'host network', 'init container'),
      whole: rarely(12, oneOf({ requests: { cpu: '4' } }, { limits: { memory: '5Gi' } })),
      runtimeClassName: rarely(8, fc.constant(RUNTIME_CLASS.metadata.name)),
      nodeSelector: rarely(8, fc.record({ disk: labelValue })),
      terms: rarely(3, some(term, 3)),
      tolerations: rarely(2, some(toleration, 3)),
    })
    .map(({ containers, init, port, portOn, whole, terms, ...rest }) => {
      const ports = port && [
        { ...port, containerPort: 80, hostPort: portOn === 'host network' ? undefined : 80 },
      ];
      const onInit = portOn === 'init container';
      return {
        ...rest,
        resources: whole,
        overhead: rest.runtimeClassName && RUNTIME_CLASS.overhead.podFixed,
        hostNetwork: portOn === 'host network',
        affinity: terms && {
          nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } },
        },
        initContainers: init?.map((container, index) => ({
          ...container,
          name: `init-${index}`,
          image: 'app:1',
          ports: onInit && index === 0 ? ports : undefined,
        })),
        containers: containers.map((each, index) => ({
          resources: each,
          name: `app-${index}`,
          image: 'app:1',
          ports: !onInit && index === 0 ? ports : undefined,
        })),
      };
    });
}
