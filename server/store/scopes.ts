import type { ApiResource } from '@/lib/kube/object';
import { isKubeError } from '@/server/kube/error';
import { listPages } from '@/server/kube/pages';
import { collectionPath } from '@/server/kube/paths';
import type { WatchedCluster } from './watched-cluster';

const PARALLEL_PROBES = 8;
/** Each refusal lands in the cluster's audit log, so namespaces that were tried before take turns. */
const REPEATED_PROBES = 16;

/** The one namespace to which the operator has limited this kind, if any. */
export function pinnedNamespace(
  { clusterApiNamespace }: WatchedCluster,
  resource: ApiResource,
): string | undefined {
  return resource.namespaced && /(^|\.)cluster\.x-k8s\.io$/.test(resource.group)
    ? clusterApiNamespace
    : undefined;
}

/** Finds the namespaces in which a kind may be listed, where it may not be listed across the cluster. */
export class NamespaceFinder {
  /** In the order in which they were last tried. */
  private readonly allowed = new Map<string, boolean>();

  constructor(
    private readonly cluster: WatchedCluster,
    private readonly signal: AbortSignal,
  ) {}

  async find(resource: ApiResource): Promise<string[]> {
    const candidates = await this.candidates();
    for (const known of this.allowed.keys()) if (!candidates.has(known)) this.allowed.delete(known);
    const queue = [
      ...[...candidates].filter((namespace) => !this.allowed.has(namespace)),
      ...[...this.allowed.keys()].slice(0, REPEATED_PROBES),
    ];
    await inBatches(queue, async (namespace) =>
      this.note(namespace, await this.mayList(resource, namespace)),
    );
    return [...candidates].filter((namespace) => this.allowed.get(namespace)).sort();
  }

  note(namespace: string, allowed: boolean): void {
    this.allowed.delete(namespace);
    this.allowed.set(namespace, allowed);
  }

  async mayList(resource: ApiResource, namespace?: string): Promise<boolean> {
    const path = collectionPath(resource, namespace);
    try {
      await this.cluster.transport.send({ method: 'GET', path, query: { limit: '1' }, signal: this.signal });
      return true;
    } catch (error) {
      if (isKubeError(error, 403)) return false;
      throw error;
    }
  }

  private async candidates(): Promise<Set<string>> {
    const { transport, discovery, tuning, homeNamespaces } = this.cluster;
    const resource = await discovery.resolve({ group: '', kind: 'Namespace' });
    if (!resource) return new Set(homeNamespaces);
    try {
      const names = new Set<string>();
      for await (const page of listPages(transport, resource, {
        pageSize: tuning.pageSize,
        signal: this.signal,
      })) {
        for (const { metadata } of page.objects) names.add(metadata.name);
      }
      return names;
    } catch (error) {
      if (isKubeError(error, 403)) return new Set(homeNamespaces);
      throw error;
    }
  }
}

export async function inBatches(
  namespaces: string[],
  visit: (namespace: string) => Promise<void>,
): Promise<void> {
  for (let start = 0; start < namespaces.length; start += PARALLEL_PROBES) {
    const results = await Promise.allSettled(namespaces.slice(start, start + PARALLEL_PROBES).map(visit));
    // Failing only after the whole batch leaves nothing running behind the caller's back.
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}
