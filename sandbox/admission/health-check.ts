import * as rules from '@/sandbox/admission/rules';
import { CLUSTER_NAME } from '@/sandbox/api/names';
import type { HealthCheckSettings, MachineHealthCheck } from '@/sandbox/api/types';
import { isEmptySelector } from '@/sandbox/kube/selector';

export function* checkHealthSettings(
  field: string,
  { checks, remediation }: HealthCheckSettings = {},
): rules.FieldErrors {
  const startup = checks?.nodeStartupTimeoutSeconds;
  if (startup && startup < 30) {
    yield rules.invalid(`${field}.checks.nodeStartupTimeoutSeconds`, startup, 'must be at least 30s');
  }
  const limit = remediation?.triggerIf?.unhealthyLessThanOrEqualTo;
  yield* rules.checkIntOrPercent(`${field}.remediation.triggerIf.unhealthyLessThanOrEqualTo`, limit);
}

export const healthCheckWebhook: rules.Webhook<MachineHealthCheck> = {
  setDefaults({ metadata, spec }, _old, { apiVersion }) {
    metadata.labels = { ...metadata.labels, [CLUSTER_NAME]: spec.clusterName };
    (spec.checks ??= {}).nodeStartupTimeoutSeconds ??= 600;
    if (apiVersion === 'v1beta1')
      ((spec.remediation ??= {}).triggerIf ??= {}).unhealthyLessThanOrEqualTo ??= '100%';
  },

  *validate({ spec }, old) {
    if (isEmptySelector(spec.selector))
      yield rules.invalid('spec.selector', spec.selector, 'selector must not be empty');
    if ((spec.selector.matchLabels?.[CLUSTER_NAME] ?? spec.clusterName) !== spec.clusterName) {
      const why = 'cannot specify a cluster selector other than the one specified by ClusterName';
      yield rules.invalid('spec.selector', spec.selector, why);
    }
    if (old && old.spec.clusterName !== spec.clusterName)
      yield rules.forbidden('spec.clusterName', 'field is immutable');
    yield* checkHealthSettings('spec', spec);
  },
};
