import type { KubeObject } from './object';
import { isFields, valueAt, type Fields } from '@/lib/base/path';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export function lastAppliedTo({ metadata }: KubeObject): Fields | undefined {
  try {
    const manifest: unknown = JSON.parse(metadata.annotations?.[LAST_APPLIED] ?? '');
    return isFields(manifest) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/** The merge patch of `kubectl apply` for a custom resource: the manifest, less what only the last one had. */
export function applyPatch(last: unknown, manifest: unknown): unknown {
  if (!isFields(last) || !isFields(manifest)) return manifest;
  const entries = Object.keys({ ...last, ...manifest }).map((key) => [
    key,
    Object.hasOwn(manifest, key) ? applyPatch(valueAt(last, [key]), manifest[key]) : null,
  ]);
  return Object.fromEntries(entries);
}
