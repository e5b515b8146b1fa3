import { execFile, type ExecFileException } from 'node:child_process';
import { z } from 'zod';
import type { ExecEntry } from './kubeconfig-file';
import { readTlsFiles, type Target } from './target';

export interface PluginCredential {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt: number;
}

const outputSchema = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

/** Runs a client-go credential plugin. What it prints may be secret, so errors quote none of it. */
export async function runExecPlugin(
  exec: ExecEntry,
  target: Target,
  limits: { timeout: number; signal: AbortSignal },
): Promise<PluginCredential> {
  const plugin = `the exec plugin ${exec.command}`;
  if (exec.interactiveMode === 'Always') {
    throw new Error(`${plugin} demands a terminal. Set its interactiveMode to IfAvailable.`);
  }
  const env = {
    ...process.env,
    ...Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(exec, target)),
  };
  const output = await new Promise<string>((resolve, reject) => {
    const options = { ...limits, env, killSignal: 'SIGKILL', windowsHide: true } as const;
    const child = execFile(exec.command ?? '', exec.args, options, (error, stdout) => {
      if (error) reject(new Error(`${plugin} ${describeFailure(error, exec, limits.timeout)}`));
      else resolve(stdout);
    });
    child.stdin?.end();
    // Plugins print sign-in links and their own errors here.
    child.stderr?.on('data', (text: string) => process.stderr.write(text));
  });
  const credential = parseCredential(output);
  if (!credential) throw new Error(`${plugin} printed no ExecCredential with a token or a certificate.`);
  return credential;
}

function execInfo(exec: ExecEntry, target: Target): object {
  const { extensions, 'certificate-authority': caFile, ...fields } = target.cluster;
  const { ca } = readTlsFiles(target);
  const cluster = {
    ...fields,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
  return {
    apiVersion: exec.apiVersion ?? 'client.authentication.k8s.io/v1',
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: exec.provideClusterInfo ? cluster : undefined },
  };
}

function describeFailure(error: ExecFileException, { installHint }: ExecEntry, timeoutMs: number): string {
  if (error.code === 'ENOENT') return `is not installed. ${installHint?.replace(/\s+/g, ' ') ?? ''}`.trim();
  if (error.killed) return `gave no answer in ${timeoutMs / 1000} s.`;
  if (typeof error.code === 'string') return `could not be run (${error.code}).`;
  return `ended with ${error.signal ?? `exit code ${error.code}`}. Its messages are in Nodedeck's output.`;
}

function parseCredential(output: string): PluginCredential | undefined {
  try {
    const { status } = outputSchema.parse(JSON.parse(output.trim()));
    const credential = {
      token: status.token?.trim() || undefined,
      cert: status.clientCertificateData || undefined,
      key: status.clientKeyData || undefined,
      expiresAt: Date.parse(status.expirationTimestamp ?? '') || Infinity,
    };
    return credential.token || (credential.cert && credential.key) ? credential : undefined;
  } catch {
    return undefined;
  }
}
