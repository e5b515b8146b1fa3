import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unzip } from 'es-toolkit';
import { parseAllDocuments } from 'yaml';
import { findExecutable } from '@/sandbox/binaries/programs';
import type { KubeObject } from '@/sandbox/kube/object';
import { messageOf } from '@/sandbox/log';

export const FOLDER_VARIABLE = 'NODEDECK_SANDBOX_CLUSTER_API';

const PARTS = ['core', 'control-plane', 'bootstrap'] as const;

/** `development` is the provider that plays machines in memory. Only tests use it. */
type Part = (typeof PARTS)[number] | 'development';

/** One of Cluster API's programs, with the manifests that were released with it. */
export interface ManagerRelease {
  name: Part;
  manager: string;
  manifests: KubeObject[];
}

const filesOf = (name: string): [string, string] => [`${name}-manager`, `${name}-components.yaml`];

function readManifests(file: string): KubeObject[] {
  const documents = parseAllDocuments(readFileSync(file, 'utf8'));
  const broken = documents.flatMap(({ errors }) => errors)[0];
  if (broken) throw new Error(`${file} is not valid YAML: ${messageOf(broken).split('\n')[0]}`);
  const manifests = documents.flatMap((document) => (document.toJS() as KubeObject | null) ?? []);
  for (const kind of ['CustomResourceDefinition', 'ValidatingWebhookConfiguration']) {
    if (!manifests.some((manifest) => manifest.kind === kind))
      throw new Error(`${file} has no ${kind}. Use the file of that name from a Cluster API release.`);
  }
  return manifests;
}

/** Checks the folder that a user brings, and says what to add to it. */
export function checkFolder(given: string, programs: string[], others: string[]): string {
  const folder = resolve(given.trim());
  const missing = [...programs, ...others].filter((file) => !existsSync(join(folder, file)));
  if (missing.length > 0)
    throw new Error(`${FOLDER_VARIABLE}: ${folder} lacks ${missing.join(', ')}. See docs/compatibility.md.`);
  for (const program of programs) {
    if (!findExecutable(program, [folder]))
      throw new Error(`${FOLDER_VARIABLE}: ${join(folder, program)} is not executable. Use chmod +x.`);
  }
  return folder;
}

export function readFolder(given: string, ...extra: Part[]): ManagerRelease[] {
  const parts = [...PARTS, ...extra];
  const [managers = [], manifests = []] = unzip(parts.map(filesOf));
  const folder = checkFolder(given, managers, manifests);
  return parts.map((name) => {
    const [manager, components] = filesOf(name);
    return { name, manager: join(folder, manager), manifests: readManifests(join(folder, components)) };
  });
}
