import { randomUUID } from 'node:crypto';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { type Binaries, binariesIn, findExecutable, KUBERNETES_VERSION, PROGRAMS } from './programs';
import { downloadReleases, type ReleaseSites } from './releases';
import { messageOf } from '@/sandbox/log';

export interface LocateOptions {
  env: Record<string, string | undefined>;
  platform: string;
  arch: string;
  sites: ReleaseSites;
  run(program: string, args: string[]): Promise<void>;
  onProgress(line: string): void;
}

type Installer = (prefix: string) => Promise<void>;

const GO_ARCHITECTURES: Record<string, string> = { x64: 'amd64', arm64: 'arm64' };

type Host = Pick<LocateOptions, 'env' | 'run' | 'onProgress'>;

const pathOf = ({ env }: Host): string[] => (env.PATH ?? '').split(delimiter).filter(Boolean);
const cacheFolder = ({ env }: Host, name: string): string =>
  join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'nodedeck', name);

function fromConda(host: Host, what: string, packages: string[]): Installer | undefined {
  const conda = ['micromamba', 'mamba', 'conda']
    .map((name) => findExecutable(name, pathOf(host)))
    .find(Boolean);
  if (!conda) return undefined;
  return (prefix) => {
    host.onProgress(`Installing ${what} from conda-forge with ${basename(conda)}`);
    return host.run(conda, [
      'create',
      '-y',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
  };
}

/** Each package has the name of its program. Resolves to a function that gives a program's path. */
export async function locateTools<Name extends string>(
  host: Host,
  programs: Name[],
): Promise<(program: Name) => string> {
  const cache = cacheFolder(host, programs.join('-'));
  const find = (program: Name): string | undefined =>
    findExecutable(program, [join(cache, 'bin'), ...pathOf(host)]);
  if (!programs.every(find)) {
    const installer = fromConda(host, programs.join(', '), programs);
    if (!installer)
      throw new Error(
        `This needs ${programs.join(', ')}. Put them on PATH, or install micromamba so that Nodedeck can fetch them.`,
      );
    await install(cache, installer, programs);
  }
  return (program) => find(program) ?? program;
}

/** Finds the Kubernetes programs, and installs them into the user's cache when they are nowhere. */
export async function locateBinaries(host: LocateOptions): Promise<Binaries> {
  const chosen = host.env.NODEDECK_SANDBOX_BIN?.trim();
  if (chosen) return binariesIn([chosen]) ?? refuseFolder(chosen);

  const path = pathOf(host);
  const cache = cacheFolder(host, `kubernetes-${KUBERNETES_VERSION}`);
  const present = binariesIn(path) ?? binariesIn([join(cache, 'bin')]);
  if (present) return present;

  const failures: string[] = [];
  for (const installer of installers(host)) {
    try {
      await install(cache, installer, PROGRAMS);
      return binariesIn([join(cache, 'bin')]) ?? refuseFolder(cache);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  throw new Error(
    `The sandbox needs ${PROGRAMS.join(', ')}. Install micromamba, mamba or conda so that Nodedeck can ` +
      'fetch them, or put them on PATH or in the folder that NODEDECK_SANDBOX_BIN names.' +
      (failures.length > 0 ? ` Fetching them failed: ${failures.join('; ')}` : ''),
  );
}

function refuseFolder(folder: string): never {
  const missing = PROGRAMS.filter((program) => !findExecutable(program, [folder]));
  throw new Error(
    `NODEDECK_SANDBOX_BIN is ${folder}, which lacks ${missing.join(', ')}. Add them, or unset it.`,
  );
}

function* installers(host: LocateOptions): Generator<Installer> {
  const conda = fromConda(host, `Kubernetes ${KUBERNETES_VERSION}`, [
    `kubernetes-server=${KUBERNETES_VERSION}`,
    'etcd',
  ]);
  if (conda) yield conda;
  const architecture = GO_ARCHITECTURES[host.arch];
  if (host.platform === 'linux' && architecture) {
    yield (prefix) => downloadReleases(prefix, { ...host, architecture });
  }
}

/**
 * Installs into a folder of its own and publishes it with one atomic step, a link. Of two sandboxes
 * that start at once the first link wins, and neither ever sees half an installation.
 */
async function install(cache: string, installer: Installer, programs: readonly string[]): Promise<void> {
  const isWhole = (folder: string): boolean =>
    programs.every((program) => findExecutable(program, [join(folder, 'bin')]));
  const prefix = `${cache}-${randomUUID().slice(0, 8)}`;
  await mkdir(join(cache, '..'), { recursive: true });
  try {
    await installer(prefix);
    if (!isWhole(prefix)) throw new Error('the installation lacks some of the programs');
    await symlink(basename(prefix), cache);
  } catch (error) {
    await rm(prefix, { recursive: true, force: true });
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  if (!isWhole(cache)) throw new Error(`${cache} is damaged; delete it`);
}
