// Upstream's CRDs and manifests lie beside the repository, when they are there at all.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAllDocuments } from 'yaml';
import type { Crd } from '@/sandbox/crds/define';

const FOLDER = fileURLToPath(new URL('../../shared/upstream', import.meta.url));

export const hasUpstream = existsSync(FOLDER);

if (!hasUpstream) console.warn("../shared/upstream is absent, so the tests on upstream's CRDs are left out.");

export const upstreamPath = (...parts: string[]): string => join(FOLDER, ...parts);

/** The documents of a YAML file, or of every YAML file in a folder. */
export function readUpstream<T>(path: string): T[] {
  if (!path.endsWith('.yaml')) {
    const files = readdirSync(upstreamPath(path)).filter((name) => name.endsWith('.yaml'));
    return files.flatMap((name) => readUpstream<T>(join(path, name)));
  }
  const documents = parseAllDocuments(readFileSync(upstreamPath(path), 'utf8'));
  return documents.map((document) => document.toJS() as T).filter(Boolean);
}

/**
 * A CRD as it can be installed without a conversion webhook: one version (by default the stored one),
 * with the contract label that a provider's release would add.
 */
function servingOnly(crd: Crd, version?: string): Crd {
  const served = crd.spec.versions.find(({ name, storage }) => (version ? name === version : storage));
  if (!served) throw new Error(`${crd.metadata.name} has no version ${version}`);
  const { group, names, scope } = crd.spec;
  const contract = served.name === 'v1beta2' ? 'v1beta2' : 'v1beta1';
  return {
    apiVersion: crd.apiVersion,
    kind: crd.kind,
    metadata: { name: crd.metadata.name, labels: { [`cluster.x-k8s.io/${contract}`]: served.name } },
    spec: { group, names, scope, versions: [{ ...served, served: true, storage: true }] },
  };
}

/** The CRDs of a file or folder under `crds`, such as `providers/aws`, ready to install. */
export function upstreamCrds(path: string, version?: string): Crd[] {
  return readUpstream<Crd>(join('crds', path)).map((crd) => servingOnly(crd, version));
}
