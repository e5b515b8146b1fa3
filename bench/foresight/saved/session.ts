/** A console whose cluster is a list of saved objects, so that a review can be made again without a sandbox. */
import { isKind } from '@/lib/capi/api';
import { type ApiResource, type GroupKind, type KubeObject, refOf, sameObject } from '@/lib/kube/object';
import type { Fleet } from '@/server/fleet/fleet';
import type { Session } from '@/server/fleet/session';
import type { Discovery, KubeClient } from '@/server/kube/api';
import { KubeError } from '@/server/kube/error';
import { settingsSchema } from '@/server/settings';
import type { Store } from '@/server/store/store';
import { Table } from '@/server/store/table';

/** What the API server serves. */
export interface SavedApi {
  resources: ApiResource[];
  schemas: Record<string, Awaited<ReturnType<Discovery['schema']>>>;
}

export async function readApi(discovery: Discovery): Promise<SavedApi> {
  const resources = await discovery.resources();
  const schemas: SavedApi['schemas'] = {};
  for (const { group, kind } of resources.filter((each) => each.group.endsWith('cluster.x-k8s.io')))
    schemas[kind] ??= await discovery.schema({ group, kind });
  return { resources, schemas };
}

/** Reviews select by equality only. */
const selects = (selector = '', labels: Record<string, string> = {}): boolean =>
  selector.split(',').every((pair) => !pair || labels[pair.replace(/=.*/, '')] === pair.replace(/.*=/, ''));

function clientOf(objects: KubeObject[]): KubeClient {
  const refuse = (): Promise<never> =>
    Promise.reject(new KubeError('A saved case can only be read.', { code: 405 }));
  return {
    get: async (ref) => objects.find((object) => sameObject(refOf(object), ref)),
    list: async (kind, { namespace, labelSelector, fieldSelector } = {}) =>
      objects.filter(
        (object) =>
          isKind(object, kind) &&
          (namespace ?? object.metadata.namespace) === object.metadata.namespace &&
          selects(labelSelector, object.metadata.labels) &&
          selects(fieldSelector, {
            'spec.nodeName': (object.spec as { nodeName?: string } | undefined)?.nodeName ?? '',
          }),
      ),
    create: refuse,
    patch: refuse,
    delete: refuse,
    request: refuse,
  };
}

function storeOf(objects: KubeObject[]): Store {
  return {
    async read(_, watch) {
      const table = new Table(watch, () => undefined);
      for (const object of objects) if (isKind(object, watch.kind)) table.put(object);
      return { ...table.view(), state: { status: 'live' }, covers: () => true, isCurrent: () => true };
    },
  };
}

const settings = settingsSchema.parse({ kubeconfigFiles: [], port: 0, token: 'bench' });

export function savedSession({ resources, schemas }: SavedApi, objects: KubeObject[]): Session {
  const resolve = async ({ group, kind }: GroupKind): Promise<ApiResource | undefined> =>
    resources.find((each) => each.group === group && each.kind === kind);
  const discovery: Discovery = {
    resources: async () => resources,
    resolve,
    schema: async ({ kind }) => schemas[kind],
  };
  const connection = { api: { discovery, as: () => clientOf(objects) }, store: storeOf(objects) };
  const fleet: Fleet = {
    management: connection,
    workload: () => connection,
    contextName: 'saved',
    contextNamespace: 'default',
    signals: { round: 0, subscribe: () => () => undefined },
    figures: () => [],
    close: () => undefined,
  };
  return { settings, fleet, caller: { kind: 'user', username: 'bench', groups: [] } };
}
