export const RESOURCE_CHANGES = [] as const;
