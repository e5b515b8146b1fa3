/** The settings that are a single value at a path. */
import { KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import {
  contractField,
  RESTART_TIME,
  type ContractField,
  type ContractPaths,
} from '@/lib/capi/control-plane/contract';
import { isTopology, type Group, type Layout } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { formatGoDuration, parseDuration } from '@/lib/kube/duration';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import { valueAt, type Path } from '@/lib/base/path';
import { homeSchema, homeValue, missingFromSchema, setAtHome } from './home';
import { CLASS_ONLY, notOffered, type Editor, type Setting } from './setting';
import { DEFAULT_ROLLOUT } from './defaults';

/**
 * Dotted paths below the group's home. A control plane of another kind has those of `kubeadm`, which are the
 * contract's, as far as its schema declares them.
 */
export type LayoutPaths = Partial<Record<Layout, ContractPaths>>;

/** The layout of the object that a topology generates. */
const GENERATED: Partial<Record<Layout, Layout>> = {
  topologyWorker: 'deployment',
  topologyPool: 'pool',
  topologyControlPlane: 'otherControlPlane',
};

function fieldOf(
  paths: LayoutPaths,
  group: Group,
  layout: Layout | undefined,
  snapshot?: ClusterSnapshot,
): ContractField | undefined {
  if (layout === 'otherControlPlane') {
    const candidates = paths.otherControlPlane ?? paths.kubeadm;
    return candidates ? contractField(candidates, group.object, snapshot?.schemas[group.kind]) : undefined;
  }
  const entry = layout && paths[layout];
  const dotted = Array.isArray(entry) ? entry[group.api === 'v1beta2' ? 0 : 1] : entry;
  return dotted ? { path: dotted.split('.'), contract: group.api } : undefined;
}

interface Codec<Value> {
  decode(stored: unknown): Value | undefined;
  encode?(value: Value, { api }: Pick<Group, 'api'>): unknown;
}

const text: Codec<string> = { decode: (stored) => (typeof stored === 'string' ? stored : undefined) };
const number: Codec<number> = { decode: (stored) => (typeof stored === 'number' ? stored : undefined) };
const intOrPercent: Codec<IntOrPercent> = {
  decode: (stored) => number.decode(stored) ?? text.decode(stored),
};

export const seconds = {
  decode: (stored: unknown): number | undefined =>
    typeof stored === 'string' ? parseDuration(stored) : number.decode(stored),
  encode: (value: number, { api }: Pick<Group, 'api'>): unknown =>
    api === 'v1beta1' ? formatGoDuration(value) : value,
} satisfies Codec<number>;

/** How a value is spelt in an object. */
export const CODECS = { text, number, intOrPercent, seconds };

/** v1beta2 refuses a strategy without a type. */
function completeStrategy(editor: Editor, path: Path): void {
  const strategy = path.slice(0, path.indexOf('strategy') + 1);
  const needsType = homeSchema(editor.group, strategy, editor.snapshot)?.required?.includes('type');
  if (needsType && homeValue(editor.group, strategy) && !homeValue(editor.group, [...strategy, 'type'])) {
    setAtHome(editor, [...strategy, 'type'], DEFAULT_ROLLOUT.strategy);
  }
}

export function storedAt<Value>(codec: Codec<Value>, paths: LayoutPaths): Setting<Value | null> {
  return {
    read({ group }) {
      const own = fieldOf(paths, group, group.home.layout);
      const generated = own ? undefined : fieldOf(paths, group, GENERATED[group.home.layout]);
      const stored = own
        ? homeValue(group, own.path)
        : generated && valueAt(group.object, ['spec', ...generated.path]);
      return codec.decode(stored) ?? null;
    },
    unsupported({ group }, snapshot) {
      const own = fieldOf(paths, group, group.home.layout, snapshot);
      if (own) return missingFromSchema(group, own.path, snapshot);
      const generated = group.kind === KUBEADM_CONTROL_PLANE.kind ? 'kubeadm' : GENERATED[group.home.layout];
      return isTopology(group) && fieldOf(paths, group, generated, snapshot) ? CLASS_ONLY : notOffered(group);
    },
    write(editor, value) {
      const { group, snapshot } = editor;
      const { path = [], contract: api = group.api } =
        fieldOf(paths, group, group.home.layout, snapshot) ?? {};
      setAtHome(editor, path, value === null ? undefined : (codec.encode?.(value, { api }) ?? value));
      if (path.includes('strategy')) completeStrategy(editor, path);
    },
  };
}

export const plainMaxInFlight = storedAt(intOrPercent, {
  deployment: ['remediation.maxInFlight', 'strategy.remediation.maxInFlight'],
  topologyWorker: ['healthCheck.remediation.maxInFlight', 'strategy.remediation.maxInFlight'],
});

export const plainVersion = storedAt(text, { deployment: 'template.spec.version', kubeadm: 'version' });

/** A topology entry cannot hold `rollout.after` in every release, so this is read wherever it may be. */
export const rolloutAfter = storedAt(text, {
  deployment: ['rollout.after', 'rolloutAfter'],
  kubeadm: RESTART_TIME,
  topologyWorker: 'rollout.after',
  topologyControlPlane: 'rollout.after',
});
