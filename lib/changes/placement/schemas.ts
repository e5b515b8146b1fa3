export const PLACEMENT_CHANGES = [] as const;
