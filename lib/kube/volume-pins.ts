/** Tells a volume that is pinned to a machine from one that is tied to a zone, by the labels in its node affinity. */
import { HOSTNAME_LABEL } from './node';
import { compact } from 'es-toolkit';
import { groupBy, remembered } from '@/lib/base/collections';
import type { LabelledNode, Requirement } from './node-terms';
import { isReachableFrom, type Volume } from './volume';

/** As in `topology.topolvm.io/node` and `openebs.io/nodeid`. */
const NAMES_A_NODE = /\/(node|host)-?(name|id)?$/i;
/** As in `topology.ebs.csi.aws.com/zone`. A zone's disks outlive its last node. */
const NAMES_A_PLACE = /(zone|region|location|datacenter|rack|domain)[^/]*$/i;
/** Kubernetes' own labels, such as the architecture or a role, which any new node can have too. */
const WELL_KNOWN = /^([^/]+\.)?(kubernetes|k8s)\.io\//;

export interface Pin {
  /** Those of the label that names the nodes. */
  values: string[];
  /** False for a label of unknown meaning, of which other nodes share their values. */
  certain: boolean;
}

/** Whether each value of a label stands for one node, or for a place that can have several. */
type KeyMeaning = 'node' | 'place' | 'unique' | 'shared';

export class VolumePins {
  private readonly nodesByLabel = new Map<string, Map<string | undefined, LabelledNode[]>>();
  private readonly meanings = new Map<string, KeyMeaning>();

  /** `groupLabels` are the keys that groups give their nodes, and so give a replacement too. */
  constructor(
    private readonly nodes: readonly LabelledNode[],
    private readonly groupLabels: ReadonlySet<string>,
  ) {}

  /** It asks only the nodes with a fitting label, since a large cluster has thousands of both. */
  nodesReaching(volume: Volume): LabelledNode[] {
    const candidates = volume.terms?.flatMap((term) => {
      const { key, values = [] } = term.find(listsLabelValues) ?? {};
      return key ? values.flatMap((value) => this.byValueOf(key).get(value) ?? []) : this.nodes;
    });
    return [...new Set(candidates ?? this.nodes)].filter((node) => isReachableFrom(volume, node));
  }

  /** Set when each term of the volume's affinity names single nodes. */
  pinOf(volume: Volume): Pin | undefined {
    const pins = compact(
      (volume.terms ?? []).map((term) => {
        const ofTerm = compact(term.filter(listsLabelValues).map((each) => this.pinBy(each, volume)));
        return ofTerm.find(({ certain }) => certain) ?? ofTerm[0];
      }),
    );
    if (pins.length === 0 || pins.length !== volume.terms?.length) return undefined;
    return { values: pins.flatMap(({ values }) => values), certain: pins.every(({ certain }) => certain) };
  }

  private pinBy({ key, values = [] }: Requirement, { onNode, handle }: Volume): Pin | undefined {
    const meaning = remembered(this.meanings, key, () => this.meaningOf(key));
    if (meaning === 'node') return { values, certain: true };
    if (!values.every((value) => this.byValueOf(key).get(value)?.length === 1)) return undefined;
    if (onNode) return { values, certain: true };
    // Of the other kinds of volume, only a CSI driver's can be on a node's own disk.
    return handle && meaning !== 'place' ? { values, certain: meaning === 'unique' } : undefined;
  }

  private meaningOf(key: string): KeyMeaning {
    if (key === HOSTNAME_LABEL) return 'node';
    if (NAMES_A_PLACE.test(key) || WELL_KNOWN.test(key)) return 'place';
    const isShared = [...this.byValueOf(key)].some(
      ([value, nodes]) => value !== undefined && nodes.length > 1,
    );
    const holdsNames = NAMES_A_NODE.test(key) || this.nodes.some(({ name, labels }) => labels[key] === name);
    if (holdsNames && !isShared) return 'node';
    if (this.groupLabels.has(key)) return 'place';
    return isShared ? 'shared' : 'unique';
  }

  private byValueOf(key: string): Map<string | undefined, LabelledNode[]> {
    return remembered(this.nodesByLabel, key, () => groupBy(this.nodes, ({ labels }) => labels[key]));
  }
}

function listsLabelValues({ operator, field }: Requirement): boolean {
  return operator === 'In' && !field;
}
