/** How failed machines are found and replaced. Each group has its own. */
import { z } from 'zod';
import { checkHealthChecks } from '@/lib/capi/settings/checks/health-checks';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { healthChecksField } from '@/lib/capi/settings/form/fields';
import { healthChecks, maxInFlight } from '@/lib/capi/settings/health-checks';
import { CODECS, storedAt } from '@/lib/capi/settings/plain';
import { healthCheckSchema, type HealthCheck } from '@/lib/capi/settings/value-types';
import { formatDuration } from '@/lib/kube/duration';
import { COUNT_OR_SHARE, DURATION, WHOLE_NUMBER } from './common';
import { DEFAULT_STARTUP_TIMEOUT } from '@/lib/capi/settings/defaults';

export const CONTROL_PLANE_REMEDIATION_SETTINGS = {
  maxRetry: defineSetting({
    ...WHOLE_NUMBER,
    ...storedAt(CODECS.number, { kubeadm: ['remediation.maxRetry', 'remediationStrategy.maxRetry'] }),
    label: 'maxRetry',
    help: 'How often to try to repair a machine that keeps failing. Leave it empty for no limit.',
    inherited: false,
  }),
  retryPeriod: defineSetting({
    ...DURATION,
    ...storedAt(CODECS.seconds, {
      kubeadm: ['remediation.retryPeriodSeconds', 'remediationStrategy.retryPeriod'],
    }),
    label: 'retryPeriod',
    help: 'How long to wait between attempts, such as 90s or 5m. By default there is no wait.',
    default: 0,
    inherited: false,
  }),
  minHealthyPeriod: defineSetting({
    ...DURATION,
    ...storedAt(CODECS.seconds, {
      kubeadm: ['remediation.minHealthyPeriodSeconds', 'remediationStrategy.minHealthyPeriod'],
    }),
    label: 'minHealthyPeriod',
    help: 'A failure within this time of a repair counts as a retry. The default is 1h.',
    default: 3600,
    inherited: false,
  }),
};

function showHealthCheck({ conditions, startupTimeout, maxUnhealthy, unhealthyRange }: HealthCheck): string {
  return [
    ...conditions.map(({ type, status, timeout }) => `${type}=${status} for ${formatDuration(timeout)}`),
    `startup ${formatDuration(startupTimeout ?? DEFAULT_STARTUP_TIMEOUT)}`,
    `unhealthy ${unhealthyRange ?? `at most ${maxUnhealthy ?? '100%'}`}`,
  ].join(', ');
}

export const HEALTH_CHECK_SETTINGS = {
  healthChecks: defineSetting({
    ...healthChecks,
    label: 'Health check',
    schema: z.array(healthCheckSchema),
    empty: [],
    inherited: false,
    field: healthChecksField,
    check: checkHealthChecks,
    show: (checks) => checks.map(showHealthCheck).join('; ') || 'off',
  }),
  maxInFlight: defineSetting({
    ...COUNT_OR_SHARE,
    ...maxInFlight,
    label: 'Repairs at once',
    help: 'Give a number or a percentage of the machines, or leave it empty for no limit.',
    inherited: false,
  }),
};
