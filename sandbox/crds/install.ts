import type { Crd } from '@/sandbox/crds/define';
import { type KubeClient, tolerate } from '@/sandbox/kube/client';
import { waitFor } from '@/sandbox/wait';

/** Creates or updates CRDs, and waits until they are served and described under /openapi/v3. */
export async function installCrds(client: KubeClient, crds: Crd[]): Promise<void> {
  for (const crd of crds) {
    if (await client.create(crd).catch(tolerate(409))) continue;
    const { labels, name } = crd.metadata;
    await client.request('PATCH', await client.pathOf({ ...crd, name }), {
      metadata: { labels },
      spec: crd.spec,
    });
  }
  const served = crds.flatMap(({ spec }) =>
    spec.versions
      .filter((version) => version.served)
      .map((version) => ({ apiVersion: `${spec.group}/${version.name}`, ...spec.names })),
  );
  for (const apiVersion of new Set(served.map((kind) => kind.apiVersion))) {
    const kinds = served.filter((kind) => kind.apiVersion === apiVersion);
    await waitFor(`${apiVersion} to be served`, async () => {
      for (const { kind } of kinds) await client.request('GET', await client.pathOf({ apiVersion, kind }));
      const { paths } = await client.request<{ paths: object }>('GET', `/openapi/v3/apis/${apiVersion}`);
      return kinds.every(({ plural }) => `/apis/${apiVersion}/${plural}` in paths);
    });
  }
}
