/** The defaults that code needs without a descriptor, which would bring the writers into the browser with it. */

export const DEFAULT_ROLLOUT = {
  strategy: 'RollingUpdate',
  maxSurge: 1,
  maxUnavailable: 0,
  progressDeadlineSeconds: 600,
} as const;

export const DEFAULT_STARTUP_TIMEOUT = 600;
