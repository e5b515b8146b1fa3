import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { KeyPair } from '@/sandbox/host/certificates';
import { tolerate } from '@/sandbox/kube/client';
import { type Connection, renderKubeconfig } from '@/sandbox/kube/kubeconfig';
import { waitFor } from '@/sandbox/wait';
import type { AdminClient } from '@/testing/admin-client';

const RBAC = 'rbac.authorization.k8s.io';

export interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

export interface IdentityOptions {
  /** A ServiceAccount with a token (the default), or a user with a client certificate. */
  kind?: 'ServiceAccount' | 'User';
  name?: string;
  /** For a user. */
  groups?: string[];
  /** Granted in `namespace` when there is one, else in the whole cluster. */
  rules?: Rule[];
  /** Also becomes the namespace of the kubeconfig's context. */
  namespace?: string;
  /** Granted in the whole cluster, whatever `namespace` is. */
  clusterRules?: Rule[];
}

export interface Identity extends Connection {
  /** The name by which the API server knows it. */
  username: string;
  /** The path of a file that goes with the sandbox. */
  kubeconfig: string;
}

export async function createIdentity(
  admin: AdminClient,
  issueCertificate: (user: string, groups: string[]) => Promise<KeyPair>,
  options: IdentityOptions,
): Promise<Identity> {
  const id = randomUUID().slice(0, 8);
  const { kind = 'ServiceAccount', name = `tester-${id}`, groups = [], namespace } = options;
  const home = namespace ?? 'default';
  const isUser = kind === 'User';
  const username = isUser ? name : `system:serviceaccount:${home}:${name}`;
  const credentials = isUser ? await issueCertificate(name, groups) : await issueToken(admin, home, name);
  await grant(admin, username, `tester-${id}`, options.rules ?? [], namespace);
  await grant(admin, username, `tester-${id}-cluster`, options.clusterRules ?? []);

  const { server, ca } = admin.kube.connection;
  const connection = { server, ca, ...credentials };
  const kubeconfig = join(dirname(admin.kubeconfig), `tester-${id}.kubeconfig`);
  await writeFile(kubeconfig, renderKubeconfig('sandbox', connection, namespace), { mode: 0o600 });
  return { ...connection, username, kubeconfig };
}

async function issueToken(admin: AdminClient, namespace: string, name: string): Promise<{ token: string }> {
  await admin
    .create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } })
    .catch(tolerate(409));
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  const { status } = await admin.raw('POST', path, { spec: { expirationSeconds: 86_400 } });
  return { token: status.token };
}

async function grant(admin: AdminClient, user: string, name: string, rules: Rule[], namespace?: string) {
  const [rule] = rules;
  if (!rule) return;
  const kind = namespace ? 'Role' : 'ClusterRole';
  const common = { apiVersion: `${RBAC}/v1`, metadata: { name, namespace } };
  await admin.create({ ...common, kind, rules });
  await admin.create({
    ...common,
    kind: `${kind}Binding`,
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ apiGroup: RBAC, kind: 'User', name: user }],
  });
  // The authorizer reads from a cache, so a new binding takes a moment to count.
  const resourceAttributes = {
    namespace,
    group: rule.apiGroups[0],
    resource: rule.resources[0],
    verb: rule.verbs[0],
    name: rule.resourceNames?.[0],
  };
  await waitFor(`the rights of ${user}`, async () => {
    const review = { spec: { user, resourceAttributes } };
    return (await admin.raw('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', review)).status
      .allowed;
  });
}
