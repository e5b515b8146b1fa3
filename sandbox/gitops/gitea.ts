// A real Gitea on loopback, with one account. It has no SSH, no mail and no update check.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { locateTools } from '@/sandbox/binaries/locate';
import { freePort, LOOPBACK } from '@/sandbox/host/ports';
import type { Workspace } from '@/sandbox/host/workspace';
import type { GitAccess } from '@/sandbox/protocol';
import { waitFor } from '@/sandbox/wait';

const USER = 'platform';
export const BRANCH = 'main';

export interface Gitea {
  /** A path of its API, below `/api/v1`. */
  call<T = unknown>(method: string, path: string, body?: object): Promise<T>;
  createRepository(name: string, files: Record<string, string>): Promise<GitAccess>;
  /** The folder of the bare repository that has this address, if it is one of this Gitea's. */
  gitFolderOf(url: string): string | undefined;
  /** Resolves to the program's output. */
  run(program: 'git' | 'kustomize', args: string[], cwd?: string): Promise<string>;
}

function configuration(home: string, port: number, git: string): string {
  return `
WORK_PATH = ${home}
RUN_MODE = prod
; A container often has no other user, and this server lasts only as long as the sandbox.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = ${LOOPBACK}
HTTP_PORT = ${port}
ROOT_URL = http://${LOOPBACK}:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[repository]
ROOT = ${home}/repositories
[git]
PATH = ${git}
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[log]
LEVEL = Warn
`;
}

export async function startGitea(workspace: Workspace, onProgress: (line: string) => void): Promise<Gitea> {
  const pathOf = await locateTools({ env: process.env, run: workspace.run.bind(workspace), onProgress }, [
    'gitea',
    'git',
    'kustomize',
  ]);
  const [port, file] = [await freePort(), join(workspace.folder, 'gitea', 'app.ini')];
  const [home, site] = [dirname(file), `http://${LOOPBACK}:${port}`];
  const run = async (program: Parameters<typeof pathOf>[0], args: string[], cwd = home): Promise<string> =>
    (await promisify(execFile)(pathOf(program), args, { cwd, maxBuffer: 2 ** 26 })).stdout;
  mkdirSync(home);
  writeFileSync(file, configuration(home, port, pathOf('git')));
  workspace.daemon(pathOf('gitea'), ['web', '--config', file], join(workspace.folder, 'gitea.log'));
  await waitFor('Gitea', async () => (await fetch(`${site}/api/healthz`)).ok);

  const password = randomBytes(6).toString('hex');
  const account = [
    '--username',
    USER,
    '--password',
    password,
    '--email',
    `${USER}@example.com`,
    '--must-change-password=false',
    '--access-token',
  ];
  const token =
    /\b[0-9a-f]{40}\b/.exec(
      await run('gitea', ['--config', file, 'admin', 'user', 'create', ...account]),
    )?.[0] ?? '';

  async function call<T>(method: string, path: string, body?: object): Promise<T> {
    const headers = { authorization: `token ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${site}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${path}: ${text}`);
    return JSON.parse(text || 'null') as T;
  }

  return {
    call,
    run,
    async createRepository(name, contents) {
      await call('POST', '/user/repos', { name, default_branch: BRANCH, auto_init: true });
      const files = Object.entries(contents).map(([path, text]) => ({
        operation: 'create',
        path,
        content: Buffer.from(text).toString('base64'),
      }));
      await call('POST', `/repos/${USER}/${name}/contents`, {
        branch: BRANCH,
        message: 'Describe the node groups',
        files,
      });
      return { url: `${site}/${USER}/${name}`, user: USER, password, token };
    },
    gitFolderOf(url) {
      const name = url.startsWith(`${site}/${USER}/`) && /\/([\w-]+)(\.git)?$/.exec(url)?.[1];
      return name ? join(home, 'repositories', USER, `${name}.git`) : undefined;
    },
  };
}
