import type { ApiResource, GroupKind } from '@/lib/kube/object';
import type { Schema } from '@/lib/kube/schema';
import type { Discovery } from './api';
import { fetchDiscovery, type DiscoveryDocument } from './discovery-documents';
import { OpenApi } from './openapi';
import { Refreshing } from './refreshing';
import type { Transport } from './transport';
import type { Tuning } from './tuning';

interface Served {
  core: DiscoveryDocument;
  groups: DiscoveryDocument;
  resources: ApiResource[];
}

export class CachedDiscovery implements Discovery {
  private readonly served: Refreshing<Served>;
  private readonly openApi: OpenApi;

  constructor(transport: Transport, { discoveryMs }: Tuning) {
    this.served = new Refreshing((previous) => fetchServed(transport, previous), discoveryMs);
    this.openApi = new OpenApi(transport, discoveryMs);
  }

  async resources(): Promise<ApiResource[]> {
    return [...(await this.served.get()).resources];
  }

  async resolve(kind: GroupKind): Promise<ApiResource | undefined> {
    const cached = choose(await this.served.get(), kind);
    // A miss is never answered from the cache: the kind may have been installed a moment ago.
    return cached && (!kind.version || cached.version === kind.version) ? cached : this.resolveAfresh(kind);
  }

  /** For when a request has shown that the cache is out of date. */
  async resolveAfresh(kind: GroupKind): Promise<ApiResource | undefined> {
    return choose(await this.served.refresh(), kind);
  }

  async schema(kind: GroupKind): Promise<Schema | undefined> {
    const resource = await this.resolve(kind);
    return resource && this.openApi.schema(resource);
  }
}

async function fetchServed(transport: Transport, previous?: Served): Promise<Served> {
  const [core, groups] = await Promise.all([
    fetchDiscovery(transport, '/api', previous?.core),
    fetchDiscovery(transport, '/apis', previous?.groups),
  ]);
  if (core === previous?.core && groups === previous.groups) return previous;
  const resources = [...core.resources, ...groups.resources];
  return {
    core,
    groups,
    resources: resources.sort((a, b) => versionRank(b.version) - versionRank(a.version)),
  };
}

function choose({ resources }: Served, { group, kind, version }: GroupKind): ApiResource | undefined {
  const versions = resources.filter((resource) => resource.group === group && resource.kind === kind);
  return versions.find((resource) => resource.version === version) ?? versions[0];
}

/** Kubernetes' own order: v2, v1, v2beta1, v1beta2, v1beta1, v1alpha1, anything else. */
function versionRank(version: string): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  if (!major) return 0;
  const stability = stage ? ['alpha', 'beta'].indexOf(stage) + 1 : 3;
  return stability * 1e12 + Number(major) * 1e6 + Number(minor);
}
