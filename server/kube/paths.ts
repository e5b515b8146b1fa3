import { joinApiVersion, type ApiResource } from '@/lib/kube/object';
import { KubeError } from './error';

export function groupVersionPath(groupVersion: { group: string; version: string }): string {
  return `/${groupVersion.group ? 'apis' : 'api'}/${joinApiVersion(groupVersion)}`;
}

export function collectionPath(resource: ApiResource, namespace?: string): string {
  const scope = resource.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${groupVersionPath(resource)}${scope}/${resource.plural}`;
}

export function objectPath(
  resource: ApiResource,
  { name, namespace }: { name: string; namespace?: string },
): string {
  if (resource.namespaced && namespace === undefined) {
    throw new KubeError(`The ${resource.kind} "${name}" needs a namespace.`, {
      code: 400,
      reason: 'BadRequest',
    });
  }
  return `${collectionPath(resource, namespace)}/${segment(name)}`;
}

/** As kubectl and RBAC rules name it: `machines.cluster.x-k8s.io`. */
export function resourceName({ plural, group }: ApiResource): string {
  return group ? `${plural}.${group}` : plural;
}

export function checkRawPath(path: string): void {
  if (/^\/[!-~]*$/.test(path) && !/(\/|%2f)(\.|%2e){1,2}(\/|%2f|\?|$)/i.test(path)) return;
  throw new KubeError(`${JSON.stringify(path)} is not an API path.`, { code: 400, reason: 'BadRequest' });
}

/** The API server decodes a path before it routes it, so escaping alone would let `a/status` through. */
function segment(name: string): string {
  if (!/^\.{0,2}$|[/%]|\p{Surrogate}/u.test(name)) return encodeURIComponent(name);
  throw new KubeError(`Nothing can be named ${JSON.stringify(name)}.`, { code: 404, reason: 'NotFound' });
}
