import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { KUBERNETES_VERSION, PROGRAMS } from '@/sandbox/binaries/programs';
import { messageOf } from '@/sandbox/log';

const ETCD_VERSION = '3.6.5';

export interface ReleaseSites {
  kubernetes: string;
  etcd: string;
}

export const OFFICIAL_SITES: ReleaseSites = {
  kubernetes: 'https://dl.k8s.io/release',
  etcd: 'https://github.com/etcd-io/etcd/releases/download',
};

interface Download {
  sites: ReleaseSites;
  /** As Go names it. */
  architecture: string;
  run(program: string, args: string[]): Promise<void>;
  onProgress(line: string): void;
}

/** Fills `prefix`/bin from the projects' own Linux releases, each checked against its published SHA-256. */
export async function downloadReleases(prefix: string, options: Download): Promise<void> {
  const { sites, architecture, run, onProgress } = options;
  const bin = join(prefix, 'bin');
  await mkdir(bin, { recursive: true });

  for (const program of PROGRAMS.filter((name) => name !== 'etcd')) {
    onProgress(`Downloading ${program} ${KUBERNETES_VERSION}`);
    const url = `${sites.kubernetes}/v${KUBERNETES_VERSION}/bin/linux/${architecture}/${program}`;
    const checksum = await (await get(`${url}.sha256`)).text();
    await download(url, join(bin, program), checksum);
  }

  onProgress(`Downloading etcd ${ETCD_VERSION}`);
  const name = `etcd-v${ETCD_VERSION}-linux-${architecture}`;
  const release = `${sites.etcd}/v${ETCD_VERSION}`;
  const checksums = (await (await get(`${release}/SHA256SUMS`)).text()).split('\n');
  const archive = join(prefix, 'etcd.tar.gz');
  const checksum = checksums.find((line) => line.trim().endsWith(`${name}.tar.gz`));
  await download(`${release}/${name}.tar.gz`, archive, checksum ?? '');
  await run('tar', ['-xzf', archive, '-C', bin, '--strip-components=1', `${name}/etcd`]);
  await rm(archive);
}

async function get(url: string): Promise<Response> {
  const response = await fetch(url).catch((error: Error) => {
    throw new Error(`${url} could not be reached: ${messageOf(error.cause ?? error)}`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function download(url: string, file: string, checksumLine: string): Promise<void> {
  const hash = createHash('sha256');
  const body = Readable.fromWeb((await get(url)).body as ReadableStream);
  body.on('data', (chunk: Buffer) => hash.update(chunk));
  await pipeline(body, createWriteStream(file, { mode: 0o755 }));
  if (hash.digest('hex') !== checksumLine.trim().split(/\s/)[0]?.toLowerCase()) {
    throw new Error(`${url} does not match its published checksum`);
  }
}
