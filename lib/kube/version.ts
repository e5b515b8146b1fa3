import semver, { type SemVer } from 'semver';
import { cleanInput } from '@/lib/base/text';

export function parseVersion(text: string | null | undefined): SemVer | undefined {
  return semver.parse(cleanInput(text ?? '').replace(/^V/, 'v')) ?? undefined;
}

/** Also reads a version without its patch number, as a managed control plane may have: `v1.34`. */
export function parseLooseVersion(text: string | null | undefined): SemVer | undefined {
  return parseVersion(text) ?? semver.coerce(text) ?? undefined;
}

/** `1.34.3` as Cluster API stores it, `v1.34.3`. */
export function normaliseVersion(text: string): string | undefined {
  const version = parseVersion(text);
  return version && `v${version.version}${version.build.length > 0 ? `+${version.build.join('.')}` : ''}`;
}
