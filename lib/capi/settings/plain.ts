/** The settings that are a single value at a path. */
import { isTopology, type Group, type Layout } from '@/lib/capi/group';
import { formatGoDuration, parseDuration } from '@/lib/kube/duration';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import { valueAt, type Path } from '@/lib/kube/path';
import { homeSchema, homeValue, missingFromSchema, setAtHome } from './home';
import { CLASS_ONLY, notOffered, type Editor, type Setting } from './setting';
import { DEFAULTS } from './values';

/** Dotted paths below the group's home: one for both API versions, or v1beta2's and then v1beta1's. */
type Paths = Partial<Record<Layout, string | [v1beta2: string, v1beta1: string]>>;

/** The layout of the object that a topology generates. */
const GENERATED: Partial<Record<Layout, Layout>> = {
  topologyWorker: 'deployment',
  topologyPool: 'pool',
  topologyControlPlane: 'kubeadm',
};

function pathOf(paths: Paths, { api }: Group, layout: Layout | undefined): Path | undefined {
  const entry = layout && paths[layout];
  return (Array.isArray(entry) ? entry[api === 'v1beta2' ? 0 : 1] : entry)?.split('.');
}

interface Codec<Value> {
  decode(stored: unknown): Value | undefined;
  encode?(value: Value, group: Group): unknown;
}

const text: Codec<string> = { decode: (stored) => (typeof stored === 'string' ? stored : undefined) };
const number: Codec<number> = { decode: (stored) => (typeof stored === 'number' ? stored : undefined) };
const intOrPercent: Codec<IntOrPercent> = {
  decode: (stored) => number.decode(stored) ?? text.decode(stored),
};

export const seconds = {
  decode: (stored: unknown): number | undefined =>
    typeof stored === 'string' ? parseDuration(stored) : number.decode(stored),
  encode: (value: number, { api }: Group): unknown => (api === 'v1beta1' ? formatGoDuration(value) : value),
} satisfies Codec<number>;

/** v1beta2 refuses a strategy without a type. */
function completeStrategy(editor: Editor, path: Path): void {
  const strategy = path.slice(0, path.indexOf('strategy') + 1);
  const needsType = homeSchema(editor.group, strategy, editor.snapshot)?.required?.includes('type');
  if (needsType && homeValue(editor.group, strategy) && !homeValue(editor.group, [...strategy, 'type'])) {
    setAtHome(editor, [...strategy, 'type'], DEFAULTS.strategy);
  }
}

function plain<Value>(codec: Codec<Value>, paths: Paths): Setting<Value | null> {
  const generatedPath = (group: Group): Path | undefined =>
    pathOf(paths, group, GENERATED[group.home.layout]);
  return {
    read({ group }) {
      const path = pathOf(paths, group, group.home.layout);
      const fallback = generatedPath(group);
      const stored = path ? homeValue(group, path) : fallback && valueAt(group.object, ['spec', ...fallback]);
      return codec.decode(stored) ?? null;
    },
    unsupported({ group }, snapshot) {
      const path = pathOf(paths, group, group.home.layout);
      if (path) return missingFromSchema(group, path, snapshot);
      return isTopology(group) && generatedPath(group) ? CLASS_ONLY : notOffered(group);
    },
    write(editor, value) {
      const path = pathOf(paths, editor.group, editor.group.home.layout) ?? [];
      setAtHome(editor, path, value === null ? undefined : (codec.encode?.(value, editor.group) ?? value));
      if (path.includes('strategy')) completeStrategy(editor, path);
    },
  };
}

function rollingUpdate(field: string): Paths {
  const paths: [string, string] = [`rollout.strategy.${field}`, `strategy.${field}`];
  return { deployment: paths, topologyWorker: paths };
}

function timeout(name: string): Setting<number | null> {
  const inEntry: [string, string] = [`deletion.${name}Seconds`, name];
  return plain(seconds, {
    deployment: [`template.spec.deletion.${name}Seconds`, `template.spec.${name}`],
    kubeadm: [`machineTemplate.spec.deletion.${name}Seconds`, `machineTemplate.${name}`],
    topologyWorker: inEntry,
    topologyControlPlane: inEntry,
  });
}

const deleteOrder: [string, string] = ['deletion.order', 'strategy.rollingUpdate.deletePolicy'];

export const PLAIN = {
  strategy: plain(text, rollingUpdate('type')),
  maxSurge: plain(intOrPercent, {
    ...rollingUpdate('rollingUpdate.maxSurge'),
    kubeadm: ['rollout.strategy.rollingUpdate.maxSurge', 'rolloutStrategy.rollingUpdate.maxSurge'],
  }),
  maxUnavailable: plain(intOrPercent, rollingUpdate('rollingUpdate.maxUnavailable')),
  minReadySeconds: plain(number, {
    deployment: ['template.spec.minReadySeconds', 'minReadySeconds'],
    topologyWorker: 'minReadySeconds',
  }),
  nodeDrainTimeout: timeout('nodeDrainTimeout'),
  nodeVolumeDetachTimeout: timeout('nodeVolumeDetachTimeout'),
  nodeDeletionTimeout: timeout('nodeDeletionTimeout'),
  failureDomain: plain(text, { deployment: 'template.spec.failureDomain', topologyWorker: 'failureDomain' }),
  deleteOrder: plain(text, { deployment: deleteOrder, topologyWorker: deleteOrder }),
  maxRetry: plain(number, { kubeadm: ['remediation.maxRetry', 'remediationStrategy.maxRetry'] }),
  retryPeriod: plain(seconds, {
    kubeadm: ['remediation.retryPeriodSeconds', 'remediationStrategy.retryPeriod'],
  }),
  minHealthyPeriod: plain(seconds, {
    kubeadm: ['remediation.minHealthyPeriodSeconds', 'remediationStrategy.minHealthyPeriod'],
  }),
};

export const plainMaxInFlight = plain(intOrPercent, {
  deployment: ['remediation.maxInFlight', 'strategy.remediation.maxInFlight'],
  topologyWorker: ['healthCheck.remediation.maxInFlight', 'strategy.remediation.maxInFlight'],
});

export const plainVersion = plain(text, { deployment: 'template.spec.version', kubeadm: 'version' });

/** A topology entry cannot hold `rollout.after` in every release, so this is read wherever it may be. */
export const rolloutAfter = plain(text, {
  deployment: ['rollout.after', 'rolloutAfter'],
  kubeadm: ['rollout.after', 'rolloutAfter'],
  topologyWorker: 'rollout.after',
  topologyControlPlane: 'rollout.after',
});
