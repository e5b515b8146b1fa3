/** Roles, labels and annotations, each by the route that really reaches a Node. */
import { contractField, isHosted } from '@/lib/capi/control-plane/contract';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { inDomain } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { stringMapAt } from '@/lib/base/path';
import { changedEntries } from '@/lib/base/collections';
import { readBootFile, writeBootFile, type BootFile } from './boot-file';
import { readMetadata, setMetadata, type MetadataMap } from './home';
import { kubeadmUnsupported, kubeletArgument, setKubeletArgument } from './kubeadm';
import { notOffered, type Editor, type Scope, type Setting } from './setting';
import type { SettingObstacle } from './obstacle';

export const ROLE_PREFIX = 'node-role.kubernetes.io/';

export const MACHINE_LABELS: MetadataMap = { of: 'machines', map: 'labels' };

/** Whether Cluster API copies this label or annotation from a Machine to its Node, in place. */
export function propagates(map: MetadataMap['map'], key: string): boolean {
  return (
    inDomain(key, 'node.cluster.x-k8s.io') ||
    (map === 'labels' && inDomain(key, 'node-restriction.kubernetes.io'))
  );
}

function unsupported({ group }: Scope, snapshot: ClusterSnapshot): SettingObstacle | undefined {
  const lacksField =
    group.home.layout === 'otherControlPlane' &&
    !contractField('machineTemplate.metadata', group.object, snapshot.schemas[group.kind]);
  return group.role === 'pool' || isHosted(group) || lacksField ? notOffered(group) : undefined;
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
      const changed = changedEntries(current, entries).map(([key]) => key);
      for (const key of changed.filter((name) => propagates(map, name)))
        setMetadata(editor, where, key, entries[key]);

      const joining = changed.filter((key) => !propagates(map, key) || (key in atJoin && !(key in entries)));
      const [first] = joining;
      if (first === undefined) return;
      const cause = kubeadmUnsupported(editor, editor.snapshot);
      if (cause) {
        editor.refuse({ code: 'needs-bootstrap-template', key: first, cause });
        return;
      }
      const kept = pick(atJoin, (key) => Object.hasOwn(entries, key));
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
    const patch =
      Object.keys(annotations).length > 0 ? `${JSON.stringify({ metadata: { annotations } })}\n` : '';
    writeBootFile(editor, ANNOTATIONS_FILE, patch);
  },
});
