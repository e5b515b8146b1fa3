/** The versions that a cluster passes through. Kubernetes lets a control plane skip no minor version. */
import { range } from 'es-toolkit';
import type { SemVer } from 'semver';
import { parseVersion } from '@/lib/kube/version';

interface Route {
  /** Of the control plane, as it is spelled there. */
  from: string;
  to: string;
  workers: SemVer[];
  /** Lists of versions to choose from, the most binding first. */
  candidates: string[][];
}

function newestOf(minor: number, versions: string[]): string | undefined {
  return versions
    .filter((version) => parseVersion(version)?.minor === minor)
    .sort((a, b) => parseVersion(b)?.compare(a) ?? 0)[0];
}

/** Workers that are a minor version behind catch up first, since kubeadm cannot give them new machines until then. */
export function roundsOf({ from, to, workers, candidates }: Route, start: SemVer, end: SemVer): string[] {
  if (end.minor <= start.minor) return [to];
  const suffix = end.build.length > 0 ? `+${end.build.join('.')}` : '';
  const between = range(start.minor + 1, end.minor).map(
    (minor) =>
      candidates.map((versions) => newestOf(minor, versions)).find(Boolean) ??
      `v${end.major}.${minor}.0${suffix}`,
  );
  return [...(workers.some(({ minor }) => minor < start.minor) ? [from] : []), ...between, to];
}
