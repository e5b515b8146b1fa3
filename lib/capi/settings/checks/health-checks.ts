import { parseUnhealthyRange } from '@/lib/capi/health-check';
import type { HealthCheck } from '@/lib/capi/settings/value-types';
import { at, broken, type SettingProblem } from './problem';
import { checkCountOrShare, checkSeconds } from './simple';

const LEAST_STARTUP_SECONDS = 30;

type Problems = (SettingProblem | undefined)[];

function checkConditions(conditions: HealthCheck['conditions'], index: number): Problems {
  return conditions.flatMap(({ type, status, timeout }, row) => {
    const place = [index, 'conditions', row];
    const isRepeated = conditions.findIndex((other) => other.type === type && other.status === status) < row;
    const repetition = isRepeated ? broken('invalid/repeated-condition', { type, status }) : undefined;
    const isHealthy = type === 'Ready' && status === 'True';
    return [
      at([...place, 'type'], type ? repetition : broken('invalid/no-condition-type', {})),
      at([...place, 'status'], isHealthy ? broken('invalid/healthy-condition', {}) : undefined),
      at([...place, 'timeout'], checkSeconds(timeout)),
    ];
  });
}

function checkStartupTimeout(seconds: number | null): SettingProblem | undefined {
  const tooShort = !!seconds && seconds < LEAST_STARTUP_SECONDS;
  return (
    checkSeconds(seconds) ??
    (tooShort ? broken('invalid/short-startup-timeout', { least: LEAST_STARTUP_SECONDS }) : undefined)
  );
}

function checkUnhealthyRange(text: string | null): SettingProblem | undefined {
  const range = parseUnhealthyRange(text);
  return text === null || (range && range[0] <= range[1]) ? undefined : broken('invalid/unhealthy-range', {});
}

export function checkHealthChecks({ after }: { after: HealthCheck[] }): Problems {
  return after.flatMap(({ conditions, startupTimeout, maxUnhealthy, unhealthyRange }, index) => [
    ...checkConditions(conditions, index),
    at([index, 'startupTimeout'], checkStartupTimeout(startupTimeout)),
    at([index, 'maxUnhealthy'], checkCountOrShare(maxUnhealthy)),
    at([index, 'unhealthyRange'], checkUnhealthyRange(unhealthyRange)),
  ]);
}
