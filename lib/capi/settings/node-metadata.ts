/** Roles, labels and annotations, each by the route that really reaches a Node. */
import { inDomain } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { stringMapAt } from '@/lib/kube/path';
import { readBootFile, writeBootFile, type BootFile } from './boot-file';
import { readMetadata, setMetadata, type MetadataMap } from './home';
import { kubeadmUnsupported, kubeletArgument, setKubeletArgument } from './kubeadm';
import { notOffered, type Editor, type Scope, type Setting } from './setting';

export const ROLE_PREFIX = 'node-role.kubernetes.io/';

export const MACHINE_LABELS: MetadataMap = { of: 'machines', map: 'labels' };

/** Whether Cluster API copies this label or annotation from a Machine to its Node, in place. */
export function propagates(map: MetadataMap['map'], key: string): boolean {
  return (
    inDomain(key, 'node.cluster.x-k8s.io') ||
    (map === 'labels' && inDomain(key, 'node-restriction.kubernetes.io'))
  );
}

function unsupported({ group }: Scope): string | undefined {
  return ['otherControlPlane', 'pool', 'topologyPool'].includes(group.home.layout)
    ? notOffered(group)
    : undefined;
}

function pick(map: StringMap, keep: (key: string) => boolean): StringMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => keep(key)));
}

export const roles: Setting<string[]> = {
  read: ({ group }) =>
    Object.keys(readMetadata(group, MACHINE_LABELS))
      .filter((key) => key.startsWith(ROLE_PREFIX))
      .map((key) => key.slice(ROLE_PREFIX.length))
      .sort(),
  unsupported,
  write(editor, names) {
    const current = roles.read(editor);
    for (const name of new Set([...current, ...names])) {
      if (current.includes(name) === names.includes(name)) continue;
      setMetadata(editor, MACHINE_LABELS, ROLE_PREFIX + name, names.includes(name) ? '' : undefined);
    }
  },
};

/** How entries that do not propagate get to a node: when it joins, from its bootstrap configuration. */
interface JoinRoute {
  read(scope: Scope): StringMap;
  write(editor: Editor, entries: StringMap): void;
}

function nodeMap(map: MetadataMap['map'], join: JoinRoute): Setting<StringMap> {
  const where: MetadataMap = { of: 'machines', map };
  const read = (scope: Scope): StringMap => ({
    ...join.read(scope),
    ...pick(readMetadata(scope.group, where), (key) => propagates(map, key)),
  });
  return {
    read,
    unsupported,
    write(editor, entries) {
      const [current, atJoin] = [read(editor), join.read(editor)];
      const changed = Object.keys({ ...current, ...entries }).filter((key) => current[key] !== entries[key]);
      for (const key of changed.filter((name) => propagates(map, name)))
        setMetadata(editor, where, key, entries[key]);

      const joining = changed.filter((key) => !propagates(map, key) || (key in atJoin && !(key in entries)));
      if (joining.length === 0) return;
      const obstacle = kubeadmUnsupported(editor, editor.snapshot);
      if (obstacle) {
        editor.refuse(
          `${joining[0]} can reach a node only through the bootstrap template. ${obstacle} A key under node.cluster.x-k8s.io/ needs none.`,
        );
        return;
      }
      const kept = pick(atJoin, (key) => key in entries);
      join.write(editor, { ...kept, ...pick(entries, (key) => joining.includes(key)) });
    },
  };
}

/** `a=b,c=d`, as the kubelet and the autoscaler spell labels. */
export function parseLabelList(text = ''): StringMap {
  const pairs = text.split(',').filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair): [string, string] => {
      const [key = '', ...value] = pair.split('=');
      return [key.trim(), value.join('=').trim()];
    }),
  );
}

export function formatLabelList(labels: StringMap): string | undefined {
  return (
    Object.entries(labels)
      .map(([key, value]) => `${key}=${value}`)
      .join(',') || undefined
  );
}

export const nodeLabels = nodeMap('labels', {
  read: (scope) => parseLabelList(kubeletArgument(scope, 'node-labels')),
  write: (editor, labels) => setKubeletArgument(editor, 'node-labels', formatLabelList(labels)),
});

const KUBECTL = 'kubectl --kubeconfig /etc/kubernetes/kubelet.conf';
const ANNOTATIONS_PATH = '/etc/nodedeck/node-annotations.json';

/** The kubelet has no flag for annotations, but its credentials may patch its own Node, and name it. */
const ANNOTATIONS_FILE: BootFile = {
  path: ANNOTATIONS_PATH,
  permissions: '0600',
  commands: 'postKubeadmCommands',
  command: `for try in $(seq 30); do ${KUBECTL} patch node "$(${KUBECTL} auth whoami -o jsonpath='{.status.userInfo.username}' | cut -d: -f3)" --type merge --patch-file ${ANNOTATIONS_PATH} && break; sleep 2; done`,
};

export const nodeAnnotations = nodeMap('annotations', {
  read(scope) {
    try {
      return stringMapAt(JSON.parse(readBootFile(scope, ANNOTATIONS_FILE)), ['metadata', 'annotations']);
    } catch {
      return {};
    }
  },
  write(editor, annotations) {
    const patch = Object.keys(annotations).length > 0 ? JSON.stringify({ metadata: { annotations } }) : '';
    writeBootFile(editor, ANNOTATIONS_FILE, patch);
  },
});
