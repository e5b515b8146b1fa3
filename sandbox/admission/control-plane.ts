import semver from 'semver';
import * as rules from '@/sandbox/admission/rules';
import type { KubeadmControlPlane } from '@/sandbox/api/types';
import { sameJson, valueAt } from '@/sandbox/kube/json';
import type { KubeObject } from '@/sandbox/kube/object';

const CLUSTER_CONFIGURATION = 'spec.kubeadmConfigSpec.clusterConfiguration';
const IMMUTABLE = ['controlPlaneEndpoint', 'certificatesDir', 'caCertificateValidityPeriodDays'];

const hasExternalEtcd = (plane: KubeObject | undefined): boolean =>
  valueAt(plane, `${CLUSTER_CONFIGURATION}.etcd.external`) !== undefined;

function* checkReplicas(plane: KubeObject | undefined, replicas: number): rules.FieldErrors {
  if (replicas <= 0) yield rules.forbidden('spec.replicas', 'cannot be less than or equal to 0');
  else if (replicas % 2 === 0 && !hasExternalEtcd(plane)) {
    yield rules.forbidden('spec.replicas', 'cannot be an even number when etcd is stacked');
  }
}

function* checkRollout(plane: KubeadmControlPlane): rules.FieldErrors {
  const { rollout, replicas = 1 } = plane.spec;
  const field = 'spec.rollout.strategy.rollingUpdate';
  const maxSurge = rollout?.strategy?.rollingUpdate?.maxSurge ?? 1;
  // As upstream, anything that is not a number reads as 0, a percentage too.
  const surge = Number(maxSurge) || 0;
  if (surge !== 0 && surge !== 1) yield rules.invalid(`${field}.maxSurge`, maxSurge, 'value must be 1 or 0');
  if (surge === 0 && replicas < 3) {
    yield rules.forbidden(
      field,
      'when KubeadmControlPlane is configured to scale-in, replica count needs to be at least 3',
    );
  }
  const days = rollout?.before?.certificatesExpiryDays;
  const validity = Number(valueAt(plane, `${CLUSTER_CONFIGURATION}.certificateValidityPeriodDays`));
  if (days !== undefined && (days < 7 || days >= validity)) {
    const why = 'must be at least 7 and less than certificateValidityPeriodDays';
    yield rules.invalid('spec.rollout.before.certificatesExpiryDays', days, why);
  }
}

function* checkUpdate(plane: KubeadmControlPlane, old: KubeadmControlPlane): rules.FieldErrors {
  for (const field of IMMUTABLE.map((name) => `${CLUSTER_CONFIGURATION}.${name}`)) {
    if (!sameJson(valueAt(plane, field), valueAt(old, field)))
      yield rules.forbidden(field, 'cannot be modified');
  }
  if (hasExternalEtcd(plane) !== hasExternalEtcd(old)) {
    yield rules.forbidden(`${CLUSTER_CONFIGURATION}.etcd`, 'cannot change between external and local etcd');
  }
  const [from, to] = [semver.parse(old.spec.version), semver.parse(plane.spec.version)];
  if (from && to && (to.major > from.major || to.minor > from.minor + 1)) {
    yield rules.forbidden('spec.version', `cannot update Kubernetes version from ${from.raw} to ${to.raw}`);
  }
}

export const controlPlaneWebhook: rules.Webhook<KubeadmControlPlane> = {
  setDefaults({ spec }) {
    spec.replicas ??= 1;
    spec.version = rules.withV(spec.version);
    const strategy = ((spec.rollout ??= {}).strategy ??= {});
    strategy.type ??= 'RollingUpdate';
    strategy.rollingUpdate = { maxSurge: 1, ...strategy.rollingUpdate };
  },

  *validate(plane, old, simulation) {
    const { replicas = 1, version, machineTemplate } = plane.spec;
    yield* checkReplicas(plane, replicas);
    yield* rules.checkVersion('spec.version', version);
    yield* checkRollout(plane);
    yield* rules.checkMetadata('spec.machineTemplate.metadata', machineTemplate.metadata);
    yield* rules.checkTaints(
      'spec.machineTemplate.spec.taints',
      machineTemplate.spec.taints,
      'control plane',
      simulation,
    );
    if (old) yield* checkUpdate(plane, old);
  },
};

export const controlPlaneScaleWebhook: rules.Webhook<KubeObject> = {
  validate: (scale, _old, { store }) =>
    checkReplicas(
      store.get('KubeadmControlPlane', scale.metadata.namespace, scale.metadata.name),
      Number(valueAt(scale, 'spec.replicas') ?? 0),
    ),
};
