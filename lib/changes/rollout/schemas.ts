export const ROLLOUT_CHANGES = [] as const;
