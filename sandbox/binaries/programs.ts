import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';

export const KUBERNETES_VERSION = '1.34.3';

export const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-scheduler', 'kube-controller-manager'] as const;
export type Program = (typeof PROGRAMS)[number];
export type Binaries = Record<Program, string>;

export function findExecutable(name: string, folders: string[]): string | undefined {
  return folders
    .map((folder) => resolve(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/** All the programs, or nothing when one is missing. */
export function binariesIn(folders: string[]): Binaries | undefined {
  const found = PROGRAMS.map((program) => [program, findExecutable(program, folders)]);
  return found.every(([, path]) => path) ? (Object.fromEntries(found) as Binaries) : undefined;
}
