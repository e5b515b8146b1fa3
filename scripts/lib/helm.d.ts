export function findHelm(): string;
export function ensureHelm(): Promise<void>;
