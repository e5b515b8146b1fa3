export const REMEDY_CHANGES = [] as const;
