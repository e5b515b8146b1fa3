// The real kubeadm and kubelet as judges of a bootstrap configuration. Both run unprivileged in a temporary folder.
// kubeadm makes a dry run. The kubelet is told to watch a lock file and is given none, so it stops right after it has
// validated its settings, before it opens a port or looks at the machine.
import { execFile, spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { locateBinaries } from '@/sandbox/binaries/locate';
import { KUBERNETES_VERSION } from '@/sandbox/binaries/programs';
import { OFFICIAL_SITES } from '@/sandbox/binaries/releases';
import { createAuthority } from '@/sandbox/host/certificates';

const NOBODY = { uid: 65534, gid: 65534 };
const PROGRAMS = ['kubeadm', 'kubelet'];
const KUBEADM_API = 'kubeadm.k8s.io/v1beta4';
const VALIDATED = 'cannot exit on lock file contention';

const { env, platform, arch } = process;
const binaries = await locateBinaries({
  ...{ env, platform, arch, sites: OFFICIAL_SITES },
  run: async (program, args) => void (await promisify(execFile)(program, args)),
  onProgress: console.log,
});
const installed = (program: string): string => join(dirname(binaries['kube-apiserver']), program);

/** conda-forge's package for Linux has them. */
export const hasNodePrograms = PROGRAMS.map(installed).every(existsSync);

export type Judgement =
  | { refusedBy: 'kubeadm' | 'kubelet'; message: string }
  /** What the kubelet would run with. The keys of `settings` are Go's, so compare them without case. */
  | { refusedBy?: undefined; settings: Record<string, unknown>; flags: Record<string, string> };

/** As systemd reads kubeadm's environment file, and splits the variable in it. */
function argumentsIn(environmentFile: string): string[] {
  const variable = JSON.parse(environmentFile.slice(environmentFile.indexOf('=') + 1));
  return (variable.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}

export class NodePrograms {
  private readonly folder = mkdtempSync(join(tmpdir(), 'nodedeck-node-'));

  static async install(): Promise<NodePrograms> {
    const programs = new NodePrograms();
    // The cache may lie in a home folder that the unprivileged user cannot enter.
    for (const program of PROGRAMS) copyFileSync(installed(program), programs.path(program));
    writeFileSync(programs.path('ca.crt'), (await createAuthority('node')).cert);
    chmodSync(programs.folder, 0o777);
    return programs;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** The names of all flags that the kubelet's help lists. */
  kubeletFlags(): string[] {
    return [...this.run('kubelet', ['--help']).output.matchAll(/^ +(?:-\w, )?--([\w-]+)/gm)].map(
      ([, name]) => name,
    );
  }

  /** `config` is the spec of a KubeadmConfig, in v1beta2. */
  judge(config): Judgement {
    const { nodeRegistration, patches } = config.joinConfiguration ?? {};
    for (const made of ['patches', 'dry-run']) rmSync(this.path(made), { recursive: true, force: true });
    mkdirSync(this.path('patches'));
    for (const { path, content = '', encoding } of config.files ?? [])
      if (dirname(path) === patches?.directory)
        writeFileSync(this.path('patches', basename(path)), Buffer.from(content, encoding ?? 'utf8'));
    const node = {
      apiVersion: KUBEADM_API,
      nodeRegistration: { ...nodeRegistration, name: 'node', criSocket: `unix://${this.path('none.sock')}` },
      patches: { directory: this.path('patches') },
    };
    const refusal =
      this.kubeadm(['config', 'validate'], {
        ...node,
        kind: 'JoinConfiguration',
        discovery: { file: { kubeConfigPath: this.path('ca.crt') } },
      }) ??
      // A join needs a cluster to answer. The first machine's phase writes the kubelet's files with the same code.
      this.kubeadm(
        ['init', 'phase', 'kubelet-start', '--dry-run'],
        { ...node, kind: 'InitConfiguration', localAPIEndpoint: { advertiseAddress: '192.0.2.1' } },
        {
          apiVersion: KUBEADM_API,
          kind: 'ClusterConfiguration',
          kubernetesVersion: `v${KUBERNETES_VERSION}`,
          certificatesDir: this.path('pki'),
        },
      );
    return (
      refusal ?? this.kubelet(argumentsIn(readFileSync(this.path('dry-run', 'kubeadm-flags.env'), 'utf8')))
    );
  }

  private path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  private run(program: string, args: string[]): { ok: boolean; output: string } {
    const { status, stdout, stderr, error } = spawnSync(this.path(program), args, {
      ...(process.getuid?.() === 0 && NOBODY),
      cwd: this.folder,
      env: { TMPDIR: this.folder, KUBEADM_INIT_DRYRUN_DIR: this.path('dry-run') } as NodeJS.ProcessEnv,
      encoding: 'utf8',
      timeout: 60_000,
    });
    if (error) throw error;
    return { ok: status === 0, output: stdout + stderr };
  }

  private kubeadm(command: string[], ...documents: object[]): Judgement | undefined {
    writeFileSync(
      this.path('kubeadm.yaml'),
      documents.map((each) => stringify(each, { version: '1.1' })).join('---\n'),
    );
    const { ok, output } = this.run('kubeadm', [...command, '--config', this.path('kubeadm.yaml')]);
    return ok ? undefined : { refusedBy: 'kubeadm', message: output };
  }

  private kubelet(given: string[]): Judgement {
    const { output } = this.run('kubelet', [
      ...given,
      // These come last, so that no given flag can undo them.
      ...Object.entries({
        config: this.path('dry-run', 'config.yaml'),
        'client-ca-file': this.path('ca.crt'),
        'cert-dir': this.path('certificates'),
        'root-dir': this.path('root'),
        'volume-plugin-dir': this.path('plugins'),
        'lock-file': '',
        'exit-on-lock-contention': true,
        'logging-format': 'json',
        v: 5,
      }).map(([name, value]) => `--${name}=${value}`),
    ]);
    const lines = output.trim().split('\n');
    if (!output.includes(VALIDATED)) return { refusedBy: 'kubelet', message: lines.slice(-3).join('\n') };
    const records = lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
    const flags = records.flatMap(({ msg }) => [...msg.matchAll(/^FLAG: --([\w-]+)="(.*)"$/g)]);
    return {
      settings: records.find(({ configuration }) => configuration).configuration,
      flags: Object.fromEntries(flags.map(([, name, value]) => [name, value])),
    };
  }
}
