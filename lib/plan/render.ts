/** A plan's writes as text for people. */
import { structuredPatch } from 'diff';
import { LAST_APPLIED } from '@/lib/kube/kubectl-apply';
import { splitApiVersion, type KubeObject } from '@/lib/kube/object';
import { mergePatch } from '@/lib/kube/patch';
import { withValue, type Fields } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';
import { shellQuote } from '@/lib/base/text';
import { patchOf } from './patch';
import { describeWrite } from './wording';
import { targetOf, type Write } from './write';

const BOOKKEEPING = [
  ['status'],
  ...['managedFields', 'resourceVersion', 'generation', 'uid', 'creationTimestamp'].map((key) => [
    'metadata',
    key,
  ]),
  ['metadata', 'annotations', LAST_APPLIED],
];

export function withoutBookkeeping(object: KubeObject): KubeObject {
  return BOOKKEEPING.reduce((rest, path) => withValue(rest, path, undefined), object);
}

function manifest(object: KubeObject | undefined): string {
  return object ? formatYaml(withoutBookkeeping(object)) : '';
}

export function renderDiff(writes: Write[]): string {
  const sections = writes.map((write) => {
    const { hunks } = structuredPatch('', '', manifest(write.before), manifest(write.after), '', '', {
      context: 4,
    });
    return [`# ${describeWrite(write)}`, hunks.map(({ lines }) => lines.join('\n')).join('\n  …\n')].join(
      '\n',
    );
  });
  return sections.join('\n\n');
}

function command(write: Write): string {
  const { before, after, origins } = write;
  const { apiVersion, kind, metadata } = targetOf(write);
  const { group, version } = splitApiVersion(apiVersion);
  const kubectl = (...words: string[]): string =>
    ['kubectl', ...(metadata.namespace ? ['-n', metadata.namespace] : []), ...words]
      .map(shellQuote)
      .join(' ');
  if (write.command) return kubectl(...write.command);
  const resource = group ? `${kind.toLowerCase()}.${version}.${group}` : kind.toLowerCase();
  // The text of a value is indented in YAML, so none can end the quoted here-document.
  if (!before) return `${kubectl('create', '-f', '-')} <<'EOF'\n${manifest(after)}EOF`;
  if (!after) return kubectl('delete', resource, metadata.name);
  const { type, body } = patchOf(before, after, origins);
  return kubectl('patch', resource, metadata.name, '--type', type, '-p', JSON.stringify(body));
}

export function renderCommands(writes: Write[]): string {
  const followUps = writes.flatMap((write) => (write.followUp ? { ...write, command: write.followUp } : []));
  return [...writes, ...followUps]
    .flatMap((write, index, all) => [
      ...(write.on === all[index - 1]?.on ? [] : [`# On the ${write.on} cluster`]),
      ...(write.delaySeconds ? [`sleep ${write.delaySeconds}`] : []),
      command(write),
    ])
    .join('\n');
}

/** Controllers and kubelets create these, so no repository holds them. */
const RUNTIME_KINDS = ['Node', 'Pod'];

/** New objects whole, and the rest as merge patches, which Kustomize takes as they are. */
export function renderGitPatch(writes: Write[]): string {
  const declared = writes.filter((write) => !RUNTIME_KINDS.includes(targetOf(write).kind));
  if (declared.length === 0) return '';
  const documents = declared.map((write) => {
    const { before, after } = write;
    if (!before) return manifest(after);
    const { apiVersion, kind, metadata } = before;
    const { metadata: changedMetadata, ...changes } = after
      ? mergePatch(before, after)
      : { metadata: {}, $patch: 'delete' };
    const identity = { name: metadata.name, namespace: metadata.namespace };
    return formatYaml({
      apiVersion,
      kind,
      metadata: { ...identity, ...(changedMetadata as Fields) },
      ...changes,
    });
  });
  return documents.join('---\n');
}
