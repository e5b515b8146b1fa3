import { z } from 'zod';
import { decodeText } from '@/lib/base/decode';
import { formatPath, type Path } from '@/lib/base/path';
import { readYamlStream } from '@/lib/base/yaml-dialects';

/** kubectl treats an empty value as no value. */
const text = z
  .string()
  .transform((value) => value.trim() || undefined)
  .optional();
const flag = z.union([z.boolean(), z.stringbool()]).optional();

const clusterSchema = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  extensions: z.array(z.object({ name: text, extension: z.unknown().optional() })).optional(),
});

const execSchema = z.object({
  apiVersion: text,
  command: text,
  args: z.array(z.coerce.string()).default([]),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string().default('') })).default([]),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: text,
});

const userSchema = z.object({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).optional(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  exec: execSchema.optional(),
  'auth-provider': z.object({ name: text, config: z.object({ 'id-token': text }).optional() }).optional(),
});

const contextSchema = z.object({ cluster: text, user: text, namespace: text });

const name = z.string().trim().default('');

const fileSchema = z.object({
  'current-context': text,
  clusters: z.array(z.object({ name, cluster: clusterSchema.default({}) })).default([]),
  users: z.array(z.object({ name, user: userSchema.default({}) })).default([]),
  contexts: z.array(z.object({ name, context: contextSchema.default({}) })).default([]),
});

export type ClusterEntry = z.infer<typeof clusterSchema>;
export type UserEntry = z.infer<typeof userSchema>;
export type ExecEntry = z.infer<typeof execSchema>;
export type Kubeconfig = z.infer<typeof fileSchema>;

/** Errors name a line or a field but quote no value, since that could be a credential. */
export function parseKubeconfig(bytes: Uint8Array, origin: string): Kubeconfig {
  const parsed = fileSchema.safeParse(parseYaml(decodeText(bytes).replace(/\r+\n?/g, '\n'), origin) ?? {});
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    if (!issue?.path.length)
      throw new Error(`${origin} is not a kubeconfig: it has no clusters or contexts.`);
    throw new Error(`${origin} is broken at ${formatPath(issue.path as Path)}. ${issue.message}.`);
  }
  for (const list of ['clusters', 'users', 'contexts'] as const) {
    const names = parsed.data[list].map((entry) => entry.name);
    const twice = names.find((entry, index) => names.indexOf(entry) !== index);
    if (twice) throw new Error(`${origin} has two ${list} named "${twice}". Remove or rename one.`);
  }
  return parsed.data;
}

function parseYaml(source: string, origin: string): unknown {
  const { documents, lineAt } = readYamlStream(source, 'generated');
  const [document] = documents;
  const [error] = document?.errors ?? [];
  if (error) {
    const line = lineAt(error.pos[0]);
    throw new Error(`${origin} is not valid YAML at line ${line}. Check the indentation and quotes there.`);
  }
  try {
    return document?.toJS({ reviver: (_key, value) => value ?? undefined });
  } catch {
    throw new Error(`${origin} is not valid YAML. Quote any value that starts with *.`);
  }
}
