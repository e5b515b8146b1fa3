import { fieldsAt, listAt, stringAt, valueAt, type Path } from '@/lib/base/path';
import { parseQuantity } from './quantity';

/** Amounts by resource name, in base units: cores for `cpu`, bytes for `memory`. A missing name is zero. */
export type Resources = Record<string, number>;

/** A resource list such as a container's `requests` or a node's `allocatable`. */
export function resourcesAt(object: unknown, path: Path): Resources {
  return Object.fromEntries(
    Object.entries(fieldsAt(object, path) ?? {}).map(([name, text]) => [name, parseQuantity(text) ?? 0]),
  );
}

function combine(lists: Resources[], merge: (a: number, b: number) => number): Resources {
  const result: Resources = {};
  for (const [name, amount] of lists.flatMap((list) => Object.entries(list))) {
    result[name] = merge(result[name] ?? 0, amount);
  }
  return result;
}

/** Kubernetes keeps thousandths. Rounding to them undoes the error of 0.1 + 0.2. */
export const exact = (amount: number): number => (amount % 1 ? Math.round(amount * 1000) / 1000 : amount);

const sum = (...lists: Resources[]): Resources => combine(lists, (a, b) => exact(a + b));
const largest = (...lists: Resources[]): Resources => combine(lists, Math.max);

export const isSidecar = (container: unknown): boolean => stringAt(container, ['restartPolicy']) === 'Always';

/** Sidecars run beside every later container; each plain init container runs before the next starts. */
function containerRequests(podSpec: unknown, requestsOf: (container: unknown) => Resources): Resources {
  let sidecars: Resources = {};
  let startup: Resources = {};
  for (const container of listAt(podSpec, ['initContainers'])) {
    if (isSidecar(container)) sidecars = sum(sidecars, requestsOf(container));
    else startup = largest(startup, sum(sidecars, requestsOf(container)));
  }
  return largest(startup, sum(sidecars, ...listAt(podSpec, ['containers']).map(requestsOf)));
}

/** The scheduler counts whole thousandths of a core, and whole units of everything else. */
function withOverhead(podSpec: unknown, requests: Resources): Resources {
  return Object.fromEntries(
    Object.entries(sum(requests, resourcesAt(podSpec, ['overhead'])))
      .filter(([, amount]) => amount > 0)
      .map(([name, amount]) => [name, name === 'cpu' ? amount : Math.ceil(amount)]),
  );
}

const requestsIn = (holder: unknown): Resources => resourcesAt(holder, ['resources', 'requests']);
const limitsIn = (holder: unknown): Resources => resourcesAt(holder, ['resources', 'limits']);

/** While a container is resized, its node holds the largest of what is asked, granted and in use. */
function requestsWhileResizing(container: unknown, podStatus: unknown): Resources {
  const status = [
    ...listAt(podStatus, ['containerStatuses']),
    ...listAt(podStatus, ['initContainerStatuses']),
  ].find((entry) => stringAt(entry, ['name']) === stringAt(container, ['name']));
  if (!valueAt(status, ['resources'])) return requestsIn(container);
  const infeasible = listAt(podStatus, ['conditions']).some(
    (entry) =>
      stringAt(entry, ['type']) === 'PodResizePending' && stringAt(entry, ['reason']) === 'Infeasible',
  );
  const asked = infeasible ? {} : requestsIn(container);
  return largest(asked, requestsIn(status), resourcesAt(status, ['allocatedResources']));
}

/** What a Pod takes of its node. Give its status too, and a resize under way is counted. */
export function podRequests(podSpec: unknown, podStatus?: unknown): Resources {
  const containers = containerRequests(podSpec, (container) => requestsWhileResizing(container, podStatus));
  return withOverhead(podSpec, { ...containers, ...requestsIn(podSpec) });
}

/** What a pod made from this template will take: the API server turns a lone limit into the request. */
export function templateRequests(podSpec: unknown): Resources {
  const containers = containerRequests(podSpec, (each) => ({ ...limitsIn(each), ...requestsIn(each) }));
  return withOverhead(podSpec, { ...limitsIn(podSpec), ...containers, ...requestsIn(podSpec) });
}
