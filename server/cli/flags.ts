import { isIPv6 } from 'node:net';
import { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { parseDuration } from '@/lib/kube/duration';
import { BASE_PATH } from '@/lib/api/urls';
import { SCENARIOS } from '@/sandbox/scenarios';
import { isLoopback, parseHost } from '@/server/http/auth/hosts';
import { list, single, toggle, type ValuesOf } from './flag';
import { repositoryText, tokenText } from './repositories';

/** A word that `read` makes sense of, or else an error that says what is expected. */
function word<Value>(expected: string, read: (text: string) => Value | undefined): z.ZodType<Value, string> {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value === undefined) context.addIssue(`must be ${expected}, not ${JSON.stringify(text)}`);
    return value ?? z.NEVER;
  });
}

export const text = z.string().optional();

const port = word('a number from 0 to 65535', (digits) =>
  /^\d+$/.test(digits) && Number(digits) <= 65535 ? Number(digits) : undefined,
);

export const limit = word('a whole number', (digits) => (/^\d+$/.test(digits) ? Number(digits) : undefined));

export const duration = word(
  'a length of time, such as 90s, 20m or 2d',
  (text) => parseDuration(text) || undefined,
);

const hostname = word('a host name or an IP address, such as nodedeck.example.com', (name) => {
  const parsed = parseHost(isIPv6(name) ? `[${name}]` : name)?.hostname;
  return parsed?.includes('*') ? undefined : parsed;
});

const namespace = word(
  'the name of a namespace',
  (name) => /^[a-z\d][a-z\d-]{0,62}$/.exec(name.toLowerCase())?.[0],
);

const workloadContext = word('NAMESPACE/NAME=CONTEXT', (mapping) => {
  const [, cluster, context] = /^([\w-]+\/[\w.-]+)\s*=\s*(.+)$/.exec(mapping) ?? [];
  return cluster && context ? ([cluster.toLowerCase(), context] as const) : undefined;
});

export const cluster = word('NAMESPACE/NAME, such as fleet/production', (key): ClusterRef | undefined => {
  const [, namespace, name] = /^([\w-]+)\/([\w.-]+)$/.exec(key.toLowerCase()) ?? [];
  return namespace && name ? { namespace, name } : undefined;
});

const scenarios = Object.keys(SCENARIOS);
const scenario = word(`one of ${scenarios.join(', ')}`, (name) =>
  scenarios.find((known) => known === name.toLowerCase()),
);

const publicUrl = word(
  `an address like https://nodedeck.example.com${BASE_PATH} (its path is the NODEDECK_BASE_PATH of the build)`,
  (address) => {
    const url = URL.parse(address);
    const fits = url && /^https?:$/.test(url.protocol) && url.pathname.replace(/\/$/, '') === BASE_PATH;
    return fits ? `${url.origin}${BASE_PATH}` : undefined;
  },
);

// The error does not repeat the token, since it may end up in a log.
const token = z.string().regex(/^[!-~]+$/, 'must be printable ASCII without spaces');

const issuer = word('an https:// address', (address) => {
  const url = URL.parse(address);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname))
    ? address
    : undefined;
});

const sessionSecret = z
  .string()
  .min(32, 'must have 32 characters or more. Make one with: openssl rand -hex 32');

/**
 * Every flag, in the order of `--help`. An entry also makes its `NODEDECK_*` variable, and its value reaches
 * the field of the same name in `Settings`.
 */
export const FLAGS = {
  kubeconfig: single(
    '--kubeconfig <file>',
    'the kubeconfig (default: KUBECONFIG, else ~/.kube/config)',
    text,
  ),
  context: single('--context <name>', "the management cluster's context (default: the current one)", text),
  namespace: single(
    '-n, --namespace <name>',
    'look for clusters in this namespace only',
    namespace.optional(),
  ),
  workloadContexts: list(
    '--workload-context <ns/name=context>',
    'reach that cluster through a context instead of its Secret (repeatable)',
    z.array(workloadContext).transform((pairs) => Object.fromEntries(pairs)),
  ),
  sandbox: toggle('--sandbox', 'start the sandbox even though a kubeconfig exists'),
  scenario: single(
    '--scenario <name>',
    'start the sandbox with a scenario from the list below',
    scenario.optional(),
  ),
  port: single('--port <number>', 'the port; 0 takes a free one (default: 3000)', port.default(3000)),
  host: single(
    '--host <address>',
    'the address to listen on (default: 127.0.0.1)',
    hostname.default('127.0.0.1'),
  ),
  noOpen: toggle('--no-open', 'do not open a browser'),
  token: single('--token <token>', 'the launch token (default: random)', token.optional()),
  readOnly: toggle('--read-only', 'refuse every write'),
  publicUrl: single('--public-url <url>', 'the address of a reverse proxy in front', publicUrl.optional()),
  allowedHosts: list(
    '--allowed-host <name>',
    'another host name to answer to (repeatable)',
    z.array(hostname),
  ),
  oidcIssuer: single(
    '--oidc-issuer <url>',
    'let people sign in with this OpenID Connect provider',
    issuer.optional(),
  ),
  oidcClientId: single('--oidc-client-id <id>', "Nodedeck's client at that provider", text),
  oidcClientSecret: single('--oidc-client-secret <secret>', "that client's secret", text),
  sessionSecret: single(
    '--session-secret <secret>',
    'encrypts the session cookies; the same for all replicas',
    sessionSecret.optional(),
  ),
  oidcScopes: list(
    '--oidc-scope <name>',
    'a scope to ask for (repeatable; default: profile, email, groups and offline_access, where supported)',
    z.array(z.string()),
  ),
  oidcUsernameClaim: single(
    '--oidc-username-claim <name>',
    "the claim with a person's name (default: sub)",
    z.string().default('sub'),
  ),
  oidcUsernamePrefix: single(
    '--oidc-username-prefix <text>',
    'put before that name; - for none (default: oidc:)',
    z.string().default('oidc:'),
  ),
  oidcGroupsClaim: single(
    '--oidc-groups-claim <name>',
    'the claim with their groups (default: groups)',
    z.string().default('groups'),
  ),
  oidcGroupsPrefix: single(
    '--oidc-groups-prefix <text>',
    'put before each group; - for none (default: oidc:)',
    z.string().default('oidc:'),
  ),
  stateNamespace: single(
    '--state-namespace <name>',
    "where the console's records are kept (default: that of --namespace, else the context's)",
    namespace.optional(),
  ),
  approvalTerm: single(
    '--approval-term <duration>',
    'how long the approval of an operation lasts (default: 7d)',
    duration.optional(),
  ),
  timeline: toggle('--timeline', "record each group's timeline in the management cluster"),
  timelineDays: single(
    '--timeline-days <number>',
    'for how many days the timeline is kept (default: 30)',
    word('a whole number from 1 to 365', (digits) =>
      /^\d+$/.test(digits) && Number(digits) >= 1 && Number(digits) <= 365 ? Number(digits) : undefined,
    ).optional(),
  ),
  gitRepositories: list(
    '--git-repository <[forge=]url>',
    'a repository in which pull requests may be opened (repeatable)',
    z.array(repositoryText),
  ),
  gitTokens: list(
    '--git-token <[host/path=]token>',
    'the token for those repositories (repeatable)',
    z.array(tokenText),
  ),
  metricsPort: single('--metrics-port <number>', 'serve Prometheus metrics on this port', port.optional()),
  providerCatalogs: toggle('--provider-catalogs', "offer the images that a provider's credentials can see"),
  maxWorkerNodes: single('--max-worker-nodes <number>', 'warn past this many worker nodes', limit.optional()),
  maxWorkerVcpus: single('--max-worker-vcpus <number>', 'warn past this many worker vCPUs', limit.optional()),
  limitContact: single('--limit-contact <text>', 'whom to contact about those limits', text),
};

export type Flags = ValuesOf<typeof FLAGS>;

/** What every subcommand takes. */
export const CONNECTION_FLAGS = {
  kubeconfig: FLAGS.kubeconfig,
  context: FLAGS.context,
  namespace: FLAGS.namespace,
  workloadContexts: FLAGS.workloadContexts,
  cluster: single(
    '--cluster <ns/name>',
    "the cluster, where there is more than one; -/local is the kubeconfig's own",
    cluster.optional(),
  ),
};

export type ConnectionFlags = ValuesOf<typeof CONNECTION_FLAGS>;
