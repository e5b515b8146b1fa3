/** The labels that a kubelet, a cloud provider and storage drivers will give a new node, going by today's nodes. */
import { mapValues, uniq } from 'es-toolkit';
import { joinTraits } from '@/lib/capi/node-traits';
import { SETTINGS } from '@/lib/capi/settings';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import type { Scope } from '@/lib/capi/settings/setting';
import { inDomain } from '@/lib/kube/names';
import { HOSTNAME_LABEL, ZONE_LABEL, type Node } from '@/lib/kube/node';
import type { StringMap } from '@/lib/kube/object';
import type { GroupChange } from './group-changes';

export const CONTROL_PLANE = `${ROLE_PREFIX}control-plane`;

/** Of Kubernetes itself, of cloud controllers and of hardware labellers. */
const AUTOMATIC_DOMAINS = [
  'kubernetes.io',
  'k8s.io',
  'amd.com',
  'aws.com',
  'azure.com',
  'cloud.google.com',
  'hetzner.cloud',
  'nutanix.com',
  'nvidia.com',
];
const TOPOLOGY_KEY = /^([^/]+\.)?(topology|csi|failure-domain)\.[^/]+\//;

export interface NewNodeLabels {
  /** Without those that the group itself declares. */
  labelsOf(name: string, index: number): StringMap;
  /** The node of today that a new one is most like. */
  modelOf(index: number): Node | undefined;
  /** Labels of today's nodes that nothing known puts on new ones. */
  foreignLabels: string[];
  /** The labels that say where a new node is, when the provider is free to choose that. */
  openLabels: string[];
}

function pickLabels({ labels }: Node, wanted: (key: string) => boolean): StringMap {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => wanted(key)));
}

function namesNode({ name, labels }: Node, key: string): boolean {
  return labels[key] === name || labels[key] === labels[HOSTNAME_LABEL];
}

/** Whether something sets the label on every node anew. */
function isAutomatic(key: string, node: Node, driverKeys: string[]): boolean {
  if (key.startsWith(ROLE_PREFIX)) return key === CONTROL_PLANE;
  if (inDomain(key, 'node-restriction.kubernetes.io')) return false;
  return (
    TOPOLOGY_KEY.test(key) ||
    driverKeys.includes(key) ||
    namesNode(node, key) ||
    AUTOMATIC_DOMAINS.some((domain) => inDomain(key, domain))
  );
}

/** Whether the label's value belongs to this one node: it is its name, or an ID that a driver has given it. */
function isOwn(key: string, node: Node, nodes: Node[], driverKeys: string[]): boolean {
  if (namesNode(node, key)) return true;
  if (!driverKeys.includes(key)) return false;
  const isNeighbour = (other: Node): boolean =>
    other !== node && key in other.labels && other.labels[ZONE_LABEL] === node.labels[ZONE_LABEL];
  return (
    nodes.some(isNeighbour) &&
    !nodes.some((other) => isNeighbour(other) && other.labels[key] === node.labels[key])
  );
}

/** Some providers put the region in front: Azure's failure domain `2` is the zone `westeurope-2`. */
function zoneOf(failureDomain: string, { machines }: GroupChange, nodes: Map<string, Node>): string {
  const zones = machines.flatMap(({ nodeName = '', failureDomain: domain }) => {
    const zone = nodes.get(nodeName)?.labels[ZONE_LABEL];
    return zone && domain ? { zone, domain } : [];
  });
  const same = zones.find(({ domain }) => domain === failureDomain);
  const like = zones.find(({ zone, domain }) => zone.endsWith(domain));
  return same?.zone ?? (like ? like.zone.slice(0, -like.domain.length) : '') + failureDomain;
}

/** `driverKeys` are the topology keys that the cluster's CSI drivers have registered. */
export function newNodeLabels(
  change: GroupChange,
  after: Scope,
  nodesByName: Map<string, Node>,
  driverKeys: string[],
): NewNodeLabels {
  const { before, machines } = change;
  const nodes = [...nodesByName.values()];
  const siblings = machines.flatMap(({ nodeName = '' }) => nodesByName.get(nodeName) ?? []);
  const oldLabels = before ? joinTraits(before).labels : {};
  const isDeclared = (key: string, node: Node): boolean =>
    key in oldLabels || node.clusterApi.labels.includes(key);
  // Another bootstrap provider's configuration cannot be read, so what all its nodes share is taken to be from it.
  const opaque = !kubeadmConfigOf(after);
  const isInherited = (key: string, node: Node): boolean =>
    !isDeclared(key, node) &&
    (isAutomatic(key, node, driverKeys) || (opaque && siblings.every(({ labels }) => key in labels)));
  const tellsPlace = (key: string, node: Node): boolean =>
    (TOPOLOGY_KEY.test(key) || driverKeys.includes(key)) && !isOwn(key, node, nodes, driverKeys);

  const [oldDomain, domain] = [before, after].map((scope) => scope && SETTINGS.failureDomain.read(scope));
  const zones = uniq(siblings.flatMap(({ labels }) => labels[ZONE_LABEL] ?? []));
  const staysPut = domain === oldDomain && siblings.length > 0 && zones.length < 2;
  const zone = domain && !staysPut ? zoneOf(domain, change, nodesByName) : undefined;
  // A node that is in the zone already knows what the storage drivers call it.
  const peer = [...siblings, ...nodes].find(({ labels }) => zone && labels[ZONE_LABEL] === zone);
  const placeLabels = peer ? pickLabels(peer, (key) => tellsPlace(key, peer)) : {};
  const modelOf = (index: number): Node | undefined => siblings[index % siblings.length] ?? peer;
  const isOpen = !domain && !staysPut && after.group.role === 'worker';
  const [example] = isOpen ? [...siblings, ...nodes] : [];

  return {
    modelOf,
    foreignLabels: uniq(
      siblings.flatMap((node) =>
        Object.keys(node.labels).filter((key) => !isDeclared(key, node) && !isInherited(key, node)),
      ),
    ),
    openLabels: example ? Object.keys(example.labels).filter((key) => tellsPlace(key, example)) : [],
    labelsOf(name, index) {
      const sibling = siblings[index % siblings.length];
      const inherited =
        sibling &&
        mapValues(
          pickLabels(sibling, (key) => isInherited(key, sibling)),
          (value, key) => {
            if (isOwn(key, sibling, nodes, driverKeys)) return name;
            return zone && value === sibling.labels[ZONE_LABEL] ? zone : value;
          },
        );
      return {
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': 'amd64',
        ...inherited,
        ...placeLabels,
        ...(zone && { [ZONE_LABEL]: zone }),
        [HOSTNAME_LABEL]: name,
      };
    },
  };
}
