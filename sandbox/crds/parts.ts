// Fields that several kinds of Cluster API share.
import type { ApiVersion } from '@/sandbox/crds/define';
import * as s from '@/sandbox/crds/schema';
import type { Properties, Schema } from '@/sandbox/crds/schema';

export const clusterName = s.text('The Cluster that this belongs to.');
export const replicas = s.integer('How many machines are wanted.');
export const kubernetesVersion = s.text('The Kubernetes version, such as v1.34.3.');
export const failureDomain = s.text('The failure domain in which machines are placed.');
export const maxInFlight = s.intOrString('How many machines may be repaired at once.');
export const rolloutAfter = s.time('Machines created before this time are replaced once it has passed.');
export const deleteOrder = s.choice('Which machines go first.', ['Random', 'Newest', 'Oldest']);

export const metadata = s.object('Labels and annotations to hand down.', {
  labels: s.stringMap('Labels.'),
  annotations: s.stringMap('Annotations.'),
});

export function minReadySeconds(version: ApiVersion): Schema {
  const description = 'Seconds that a machine must be Ready before it counts as available.';
  return s.integer(description, version === 'v1beta2' ? { minimum: 0 } : {});
}

export const selector = s.mayBeEmpty(
  s.object('Chooses objects by their labels.', {
    matchLabels: s.stringMap('Labels that must all match.'),
    matchExpressions: s.mayBeEmpty(
      s.list(
        'Expressions that must all hold.',
        s.object(
          'One expression.',
          {
            key: s.mayBeEmpty(s.text('The label.')),
            operator: s.mayBeEmpty(s.text('In, NotIn, Exists or DoesNotExist.')),
            values: s.mayBeEmpty(s.list('Values for In and NotIn.', s.mayBeEmpty({ type: 'string' }))),
          },
          ['key', 'operator'],
        ),
      ),
    ),
  }),
);

const target = { kind: s.text('Its kind.'), name: s.text('Its name.') };

/** A reference that names the version of its target, in either API. */
export function versionedReference(version: ApiVersion, description: string): Schema {
  const fields = { apiVersion: s.text('Its API group and version.'), ...target };
  return version === 'v1beta2'
    ? s.object(description, fields, Object.keys(fields))
    : s.object(description, { ...fields, namespace: s.text('Its namespace.'), uid: s.text('Its UID.') });
}

export function reference(version: ApiVersion, description: string): Schema {
  if (version === 'v1beta1') return versionedReference(version, description);
  return s.object(description, { apiGroup: s.text('Its API group.'), ...target }, [
    'apiGroup',
    'kind',
    'name',
  ]);
}

/** `name` as a Go duration in v1beta1, and `nameSeconds` as a number in v1beta2. */
export function duration(version: ApiVersion, name: string, description: string): Properties {
  return version === 'v1beta1'
    ? { [name]: s.text(description) }
    : { [`${name}Seconds`]: s.integer(description, { minimum: 0 }) };
}

export function timeouts(version: ApiVersion, moreDeletion?: Properties): Properties {
  const fields = {
    ...duration(version, 'nodeDrainTimeout', 'How long a drain may take. 0 is no limit.'),
    ...duration(version, 'nodeVolumeDetachTimeout', 'How long to wait for volumes to detach. 0 is no limit.'),
    ...duration(version, 'nodeDeletionTimeout', 'How long to try to delete the Node. 0 is for ever.'),
  };
  if (version === 'v1beta1') return fields;
  return { deletion: s.object('How machines are deleted.', { ...fields, ...moreDeletion }) };
}

export const taintFields = {
  key: s.text('The key.'),
  value: s.text('The value, if any.'),
  effect: s.choice('What happens to pods that do not tolerate it.', [
    'NoSchedule',
    'PreferNoSchedule',
    'NoExecute',
  ]),
};

export function taints(version: ApiVersion): Properties {
  if (version === 'v1beta1') return {};
  const propagation = s.choice('Whether it is kept on the node or set once.', ['Always', 'OnInitialization']);
  const taint = s.object('A taint.', { ...taintFields, propagation }, ['effect', 'key', 'propagation']);
  return { taints: s.list('Taints for the nodes.', taint, { maxItems: 64, ...s.keyedBy('key', 'effect') }) };
}

export const readinessGates = s.list(
  'Further conditions that a Ready machine must meet.',
  s.object(
    'A gate.',
    {
      conditionType: s.text('The type of the condition.'),
      polarity: s.choice('Whether True is good.', ['Positive', 'Negative']),
    },
    ['conditionType'],
  ),
  s.keyedBy('conditionType'),
);

export function strategy(version: ApiVersion): Schema {
  const type = s.choice('How outdated machines are replaced.', ['RollingUpdate', 'OnDelete']);
  const pace = {
    maxSurge: s.intOrString('How many machines may exist above the wanted number.'),
    maxUnavailable: s.intOrString('How many of the wanted machines may be unavailable.'),
  };
  const rollingUpdate = (fields: Properties): Schema => s.object('The pace of a rolling update.', fields);
  return version === 'v1beta2'
    ? {
        ...s.object('The rollout strategy.', { type, rollingUpdate: rollingUpdate(pace) }, ['type']),
        minProperties: 1,
      }
    : s.object('The rollout strategy.', {
        type,
        rollingUpdate: rollingUpdate({ ...pace, deletePolicy: deleteOrder }),
        remediation: s.object('How unhealthy machines are repaired.', { maxInFlight }),
      });
}

export const templateOf = (version: ApiVersion, description: string, spec: Schema): Schema =>
  s.object(
    description,
    {
      template: s.object(
        'What is stamped out.',
        { metadata, spec },
        version === 'v1beta1' ? ['spec'] : undefined,
      ),
    },
    ['template'],
  );
