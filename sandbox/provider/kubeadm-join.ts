import { posix } from 'node:path';
import { parse } from 'yaml';
import { CONTROL_PLANE_ROLE, UNINITIALIZED_TAINT } from '@/sandbox/api/names';
import type { KubeadmConfigSpec } from '@/sandbox/api/types';
import type { Taint } from '@/sandbox/kube/core';
import { type JsonObject, mergeInto, plain } from '@/sandbox/kube/json';
import type { KubeletHost } from '@/sandbox/kubelet/register';

const RESERVED_LABEL = /(^|\.)(kubernetes|k8s)\.io\//;
const KUBELET_LABEL =
  /(^|\.)(kubelet|node)\.kubernetes\.io\/|^kubernetes\.io\/(hostname|arch|os)$|^beta\.kubernetes\.io\/(arch|os|instance-type)$|^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/;

const items = (list = ''): string[] => list.split(',').flatMap((item) => item.trim() || []);

function parseTaint(text: string): Taint {
  const [pair = '', effect = ''] = text.split(':');
  const [key = '', value] = pair.split('=');
  return { key, value, effect };
}

function patchedConfig(config: KubeadmConfigSpec | undefined, directory: string | undefined): JsonObject {
  return (config?.files ?? [])
    .filter(({ path }) => directory && path.startsWith(posix.join(directory, 'kubeletconfiguration')))
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .reduce<JsonObject>(
      (merged, { content = '', encoding }) =>
        mergeInto(
          merged,
          parse(encoding === 'base64' ? Buffer.from(content, 'base64').toString() : content) ?? {},
        ) as JsonObject,
      {},
    );
}

const pairsOf = (list: string | undefined): JsonObject | undefined =>
  list === undefined
    ? undefined
    : Object.fromEntries(items(list).map((pair) => pair.split(/[=<]/) as [string, string]));

/** What the bootstrap configuration makes of a node, or undefined when the kubelet would refuse to start. */
export function joinSettings(
  config: KubeadmConfigSpec | undefined,
  controlPlane: boolean,
): Pick<KubeletHost, 'labels' | 'taints' | 'config'> | undefined {
  const phase = config?.joinConfiguration ?? config?.initConfiguration;
  const { kubeletExtraArgs = [], taints } = phase?.nodeRegistration ?? {};
  const flag = (wanted: string): string | undefined =>
    kubeletExtraArgs.find(({ name }) => name === wanted)?.value;

  const labels = items(flag('node-labels')).map((pair) => pair.split('='));
  if (labels.some(([key = '']) => RESERVED_LABEL.test(key) && !KUBELET_LABEL.test(key))) return undefined;
  const fromFlags = plain({
    maxPods: flag('max-pods'),
    systemReserved: pairsOf(flag('system-reserved')),
    kubeReserved: pairsOf(flag('kube-reserved')),
    evictionHard: pairsOf(flag('eviction-hard')),
  });
  const kubelet = { ...patchedConfig(config, phase?.patches?.directory), ...fromFlags };
  if (!/^\d+$/.test(kubelet.maxPods ?? '0')) return undefined;

  // On a worker kubeadm passes the taints in this very flag, so a given one replaces them.
  const registered = flag('register-with-taints')?.split(',').filter(Boolean).map(parseTaint);
  const roleTaint = { key: controlPlane ? CONTROL_PLANE_ROLE : UNINITIALIZED_TAINT, effect: 'NoSchedule' };
  return {
    config: kubelet,
    labels: {
      ...Object.fromEntries(labels.map(([key = '', value = '']) => [key, value])),
      ...(controlPlane && { [CONTROL_PLANE_ROLE]: '' }),
    },
    taints: controlPlane
      ? [...(taints ?? [roleTaint]), ...(registered ?? [])]
      : (registered ?? [...(taints ?? []), roleTaint]),
  };
}
