import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import type { Change } from '@/lib/api/changes';
import { splitApiVersion } from '@/lib/kube/object';
import { formatKind } from '@/lib/features/resources/address';
import { formatYaml } from '@/lib/base/yaml';
import { showResource } from '@/server/queries/resources/resources';
import type { Stored } from '@/testing/admin-client';
import type { openConsole } from '@/testing/console';
import type { TestSandbox } from '@/testing/sandbox';

type Named = { apiVersion: string; kind: string; name: string; namespace?: string };

/** The change that an editor opened now would send after `edit`. */
export async function yamlEdit(
  { session, cluster }: ReturnType<typeof openConsole>,
  { apiVersion, kind, name, namespace = cluster.namespace }: Named,
  edit: (object: Stored) => unknown,
): Promise<Change> {
  const id = { kind: formatKind({ ...splitApiVersion(apiVersion), kind }), name, namespace };
  const { yaml } = await showResource(session, cluster, id);
  const object = parse(yaml);
  edit(object);
  return {
    type: 'edit-resource',
    object: { ...splitApiVersion(apiVersion), kind, name, namespace },
    from: yaml,
    to: formatYaml(object),
  };
}

/** An object of the management cluster that goes when the test ends. */
export async function scratchObject({ management }: TestSandbox, object: Stored): Promise<Named> {
  const { apiVersion, kind, metadata } = await management.create(object);
  const { name, namespace } = metadata;
  onTestFinished(() => management.delete(apiVersion, kind, name, namespace));
  return { apiVersion, kind, name, namespace };
}
