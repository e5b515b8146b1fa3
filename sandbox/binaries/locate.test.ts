import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { type LocateOptions, locateBinaries } from '@/sandbox/binaries/locate';
import { PROGRAMS } from '@/sandbox/binaries/programs';
import { listen } from '@/sandbox/host/ports';

const run = async (program: string, args: string[]) => void (await promisify(execFile)(program, args));
const sha256 = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');

let home: string;
let host: LocateOptions;
let releases: Map<string, Buffer | string>;

async function folderWith(name: string, scripts: Record<string, string>) {
  const folder = join(home, name);
  await mkdir(folder, { recursive: true });
  for (const [file, body] of Object.entries(scripts)) {
    await writeFile(join(folder, file), `#!/bin/sh\n${body}`, { mode: 0o755 });
  }
  return folder;
}

const programs = Object.fromEntries(PROGRAMS.map((name) => [name, `echo ${name}`]));
const cached = () => readdir(join(home, 'cache', 'nodedeck'));

beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), 'binaries test '));
  const etcd = 'etcd-v3.6.5-linux-amd64';
  await folderWith(etcd, { etcd: 'echo released etcd' });
  await run('tar', ['-czf', join(home, 'etcd.tgz'), '-C', home, etcd]);
  const archive = await readFile(join(home, 'etcd.tgz'));
  releases = new Map<string, Buffer | string>([
    [`/etcd/v3.6.5/${etcd}.tar.gz`, archive],
    ['/etcd/v3.6.5/SHA256SUMS', `${sha256('')}  other.zip\n${sha256(archive)}  ${etcd}.tar.gz\n`],
  ]);
  for (const name of PROGRAMS) {
    const path = `/k8s/v1.34.3/bin/linux/amd64/${name}`;
    releases.set(path, `released ${name}`).set(`${path}.sha256`, sha256(`released ${name}`));
  }

  const server = createServer(({ url = '' }, response) => {
    response.writeHead(releases.has(url) ? 200 : 404).end(releases.get(url));
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  host = {
    env: { PATH: '', XDG_CACHE_HOME: join(home, 'cache') },
    platform: 'linux',
    arch: 'x64',
    sites: { kubernetes: `${origin}/k8s`, etcd: `${origin}/etcd` },
    run,
    onProgress: () => undefined,
  };
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await rm(home, { recursive: true });
  });
});

it('prefers the setting to PATH, and PATH to installing', async () => {
  host.env.PATH = await folderWith('path', programs);
  expect((await locateBinaries(host)).etcd).toBe(join(home, 'path', 'etcd'));
  host.env.NODEDECK_SANDBOX_BIN = await folderWith('chosen', programs);
  expect((await locateBinaries(host)).etcd).toBe(join(home, 'chosen', 'etcd'));
});

it('names what the chosen folder lacks', async () => {
  host.env.NODEDECK_SANDBOX_BIN = await folderWith('chosen', { etcd: '', 'kube-apiserver': '' });
  await expect(locateBinaries(host)).rejects.toThrow('lacks kube-scheduler, kube-controller-manager');
});

it('keeps one installation when two sandboxes install from conda-forge at once', async () => {
  const source = await folderWith('packages', programs);
  const mamba = `echo "$@" > "${home}/arguments"; mkdir "$4"; cp -R "${source}" "$4/bin"`;
  host.env.PATH = await folderWith('path', { mamba });
  const [first, second] = await Promise.all([locateBinaries(host), locateBinaries(host)]);
  expect(second).toEqual(first);
  expect(await readFile(first.etcd, 'utf8')).toContain('echo etcd');
  expect(await readFile(join(home, 'arguments'), 'utf8')).toContain(
    '-c conda-forge kubernetes-server=1.34.3',
  );
  expect(await cached()).toEqual(['kubernetes-1.34.3', expect.stringMatching(/^kubernetes-1.34.3-/)]);
});

it('falls back on the official releases, and then finds them in the cache', async () => {
  host.env.PATH = await folderWith('path', { conda: 'exit 1' });
  const binaries = await locateBinaries(host);
  expect(await readFile(binaries['kube-apiserver'], 'utf8')).toBe('released kube-apiserver');
  expect(await readFile(binaries.etcd, 'utf8')).toContain('released etcd');
  releases.clear();
  expect(await locateBinaries(host)).toEqual(binaries);
});

it.each(['/k8s/v1.34.3/bin/linux/amd64/kube-scheduler', '/etcd/v3.6.5/etcd-v3.6.5-linux-amd64.tar.gz'])(
  'keeps nothing when %s is damaged',
  async (path) => {
    releases.set(path, 'damaged');
    await expect(locateBinaries(host)).rejects.toThrow(`${path} does not match its published checksum`);
    expect(await cached()).toEqual([]);
  },
);

it('says what to install where there are no releases', async () => {
  await expect(locateBinaries({ ...host, platform: 'darwin' })).rejects.toThrow(
    /Install micromamba, mamba or conda/,
  );
});
