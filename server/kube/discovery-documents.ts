import { splitApiVersion, type ApiResource } from '@/lib/kube/object';
import { listAt, stringAt } from '@/lib/base/path';
import { isKubeError, KubeError } from './error';
import { groupVersionPath } from './paths';
import type { Transport } from './transport';

/** The kinds under `/api` or `/apis`. */
export interface DiscoveryDocument {
  resources: ApiResource[];
  etag?: string;
}

const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

export async function fetchDiscovery(
  transport: Transport,
  path: '/api' | '/apis',
  previous?: DiscoveryDocument,
): Promise<DiscoveryDocument> {
  const headers = { accept: ACCEPT, ...(previous?.etag && { 'if-none-match': previous.etag }) };
  const answer = await transport.send({ method: 'GET', path, headers });
  if (answer.status === 304 && previous) return previous;
  const kind = stringAt(answer.body, ['kind']);
  if (kind === 'APIGroupDiscoveryList') {
    return { resources: readAggregated(answer.body), etag: answer.headers.etag?.[0] };
  }
  if (kind !== 'APIVersions' && kind !== 'APIGroupList') {
    throw new KubeError(
      "The kubeconfig's server does not answer like a Kubernetes API server. Check its address.",
    );
  }
  const lists = legacyVersions(answer.body).map((version) => fetchLegacy(transport, version, previous));
  return { resources: (await Promise.all(lists)).flat() };
}

function readAggregated(body: unknown): ApiResource[] {
  return listAt(body, ['items']).flatMap((group) =>
    listAt(group, ['versions']).flatMap((version) =>
      listAt(version, ['resources'])
        .map((resource) => ({
          group: stringAt(group, ['metadata', 'name']) ?? '',
          version: stringAt(version, ['version']) ?? '',
          kind: stringAt(resource, ['responseKind', 'kind']) ?? '',
          plural: stringAt(resource, ['resource']) ?? '',
          namespaced: stringAt(resource, ['scope']) === 'Namespaced',
          verbs: listAt(resource, ['verbs']).map(String),
        }))
        .filter(({ kind }) => kind),
    ),
  );
}

function legacyVersions(body: unknown): string[] {
  const grouped = listAt(body, ['groups']).flatMap((group) => listAt(group, ['versions']));
  return [
    ...listAt(body, ['versions']).map(String),
    ...grouped.flatMap((version) => stringAt(version, ['groupVersion']) ?? []),
  ];
}

async function fetchLegacy(
  transport: Transport,
  apiVersion: string,
  previous?: DiscoveryDocument,
): Promise<ApiResource[]> {
  const { group, version } = splitApiVersion(apiVersion);
  try {
    const { body } = await transport.send({ method: 'GET', path: groupVersionPath({ group, version }) });
    const entries = listAt(body, ['resources']) as LegacyResource[];
    return entries
      .filter(({ name }) => !name.includes('/'))
      .map(({ name: plural, kind, namespaced, verbs }) => {
        return { group, version, kind, plural, namespaced, verbs: verbs ?? [] };
      });
  } catch (error) {
    if (!isKubeError(error) || error.details.code === undefined) throw error;
    // One broken extension API, typically the metrics server, must not hide the others.
    return previous?.resources.filter((known) => known.group === group && known.version === version) ?? [];
  }
}

interface LegacyResource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[] | null;
}
