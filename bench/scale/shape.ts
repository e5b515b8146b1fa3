/** What the benchmark's cluster consists of. Groups and namespaces keep their number, and grow with the cluster. */
export const CLUSTER = { namespace: 'fleet', name: 'big' };
export const PODS_PER_NODE = 30;
export const GROUPS = 50;
export const NAMESPACES = 50;
export const PODS_PER_WORKLOAD = 10;
export const FLEET = 200;
export const USUAL_NODES = 500;

export const groupName = (index: number): string => `pool-${String(index % GROUPS).padStart(2, '0')}`;
export const namespaceName = (index: number): string => `team-${String(index % NAMESPACES).padStart(2, '0')}`;
export const nodeName = (index: number): string =>
  `${CLUSTER.name}-${groupName(index)}-7c9d4-${suffix(index)}`;
export const fleetMember = (index: number): typeof CLUSTER => ({
  namespace: `site-${index % 20}`,
  name: `edge-${index}`,
});

/** Five characters that look random, and differ for every index. */
export function suffix(index: number): string {
  return ((index * 7_654_321) % 36 ** 5).toString(36).padStart(5, '0');
}

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
