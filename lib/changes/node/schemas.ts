export const NODE_CHANGES = [] as const;
