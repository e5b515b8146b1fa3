/** The data that is on a node's own disks, and is destroyed with its machine. */
import { once, uniq } from 'es-toolkit';
import { groupBy, remembered } from '@/lib/base/collections';
import type { Claim } from './claim';
import { whyItStays } from './drain-filters';
import type { LabelledNode } from './node-terms';
import { isFinished, type Pod } from './pod';
import type { Volume } from './volume';
import { VolumePins } from './volume-pins';

/** A PersistentVolume, or a `hostPath` that a pod names itself. */
export interface LocalVolume {
  volume?: Volume;
  /** Missing for a volume that has been kept after its claim was deleted. */
  claim?: { namespace: string; name: string };
  path?: string;
  /** The data lasts as long as one of these does. None is left of a volume that is lost already. */
  nodes: string[];
  /** The names by which its node affinity asks for those nodes, if it does. */
  pinnedTo?: string[];
  /** False when it can only be guessed that the data is there. */
  certain: boolean;
  pods: Pod[];
}

export interface LocalVolumeSources {
  nodes: readonly LabelledNode[];
  volumes?: Volume[];
  claims?: Claim[];
  podsOn(node: string): Pod[];
  podsIn(namespace: string): Pod[];
  /** The label keys that groups give their nodes. */
  groupLabels: ReadonlySet<string>;
}

/** Directories that pods mount to reach the node's own software, and not to keep data. */
const SYSTEM_PATH =
  /^\/*$|^\/(proc|sys|dev|run|etc|usr|lib|lib64|bin|sbin|boot|tmp|opt\/cni|var\/(run|log|tmp|cache|lib\/(kubelet|docker|containerd|containers|cni|calico)))(\/|$)/;

const claimKey = ({ namespace, name }: { namespace: string; name: string }): string => `${namespace}/${name}`;

export class LocalVolumes {
  private readonly pins: VolumePins;
  private readonly users = new Map<string, Map<string, Pod[]>>();
  private readonly claimsByVolume = once(() => groupBy(this.sources.claims ?? [], (each) => each.volumeName));
  private readonly all = once(() => (this.sources.volumes ?? []).flatMap((volume) => this.locate(volume)));
  private readonly byClaim = once(() => groupBy(this.all(), ({ claim }) => claim && claimKey(claim)));
  private readonly byNode = once(() =>
    groupBy(
      this.all().flatMap((local) => local.nodes.map((node) => ({ node, local }))),
      ({ node }) => node,
    ),
  );

  constructor(private readonly sources: LocalVolumeSources) {
    this.pins = new VolumePins(sources.nodes, sources.groupLabels);
  }

  on(node: string): LocalVolume[] {
    const persistent = (this.byNode().get(node) ?? []).map(({ local }) => local);
    return [...persistent, ...this.sources.podsOn(node).flatMap(hostPathsOf)];
  }

  usedBy(pod: Pod): LocalVolume[] {
    const { namespace, claims = [] } = pod;
    const claimed = claims.flatMap(({ name }) => this.byClaim().get(claimKey({ namespace, name })) ?? []);
    return [...claimed, ...hostPathsOf(pod)];
  }

  private locate(volume: Volume): LocalVolume[] {
    const pin = this.pins.pinOf(volume);
    if (!pin && !volume.onNode) return [];
    const [claim] = this.claimsByVolume().get(volume.name) ?? [];
    const owner = volume.phase === 'Released' ? undefined : (claim ?? volume.claim);
    if (!holdsData(volume, claim)) return [];
    const pods = owner ? this.podsUsing(owner) : [];
    // A generic ephemeral volume goes with its pod in any case.
    if (pods.some(({ claims }) => claims?.some(({ name, template }) => template && name === owner?.name)))
      return [];

    const common = {
      volume,
      claim: owner && { namespace: owner.namespace, name: owner.name },
      path: volume.onNode?.path,
      pods,
    };
    const reaching = this.pins.nodesReaching(volume).map(({ name }) => name);
    if (pin) return [{ ...common, nodes: reaching, pinnedTo: pin.values, certain: pin.certain }];
    // Without a pin, each node that has mounted the directory has its own data in it.
    const mounted = uniq(pods.flatMap(({ node }) => node ?? []));
    const known = mounted.length > 0 ? mounted : reaching.filter((name) => name === claim?.selectedNode);
    const certain = known.length > 0 || reaching.length === 1;
    return (known.length > 0 ? known : reaching).map((node) => ({ ...common, nodes: [node], certain }));
  }

  private podsUsing({ namespace, name }: { namespace: string; name: string }): Pod[] {
    const byClaim = remembered(this.users, namespace, () => {
      const users = new Map<string, Pod[]>();
      for (const pod of this.sources.podsIn(namespace))
        for (const claim of pod.claims ?? []) remembered(users, claim.name, () => []).push(pod);
      return users;
    });
    return byClaim.get(name) ?? [];
  }
}

/** A volume that was never bound is empty, and one that is released is about to be erased unless it is retained. */
function holdsData({ phase, claim: reference, reclaimPolicy }: Volume, claim: Claim | undefined): boolean {
  if (phase === 'Released' || phase === 'Failed') return reclaimPolicy === 'Retain';
  return !!claim || (!!reference && phase !== 'Available');
}

/** What a DaemonSet or a static pod keeps on a node is about that node, and every node has its own. */
function hostPathsOf(pod: Pod): LocalVolume[] {
  const { node, hostPaths = [] } = pod;
  if (!node || whyItStays(pod) || isFinished(pod)) return [];
  return hostPaths
    .filter((path) => !SYSTEM_PATH.test(path))
    .map((path) => ({ path, nodes: [node], certain: true, pods: [pod] }));
}
