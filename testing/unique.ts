import { randomUUID } from 'node:crypto';

/** A name that no other test of the shared sandbox has. */
export const unique = (prefix: string) => `${prefix}-${randomUUID().slice(0, 6)}`;
