/** A plan's writes as text for people. */
import { structuredPatch } from 'diff';
import { LAST_APPLIED } from '@/lib/kube/kubectl-apply';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { withValue } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';
import { shellQuote } from '@/lib/base/text';
import { observedGenerationPath, type Acknowledgement } from './acknowledgement';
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

function kubectl({ namespace }: ObjectRef, ...words: string[]): string {
  return ['kubectl', ...(namespace ? ['-n', namespace] : []), ...words].map(shellQuote).join(' ');
}

function resourceOf({ group, version, kind }: ObjectRef): string {
  return group ? `${kind.toLowerCase()}.${version}.${group}` : kind.toLowerCase();
}

function command(write: Write): string {
  const { before, after, origins } = write;
  const ref = refOf(targetOf(write));
  if (write.command) return kubectl(ref, ...write.command);
  // The text of a value is indented in YAML, so none can end the quoted here-document.
  if (!before) return `${kubectl(ref, 'create', '-f', '-')} <<'EOF'\n${manifest(after)}EOF`;
  if (!after) return kubectl(ref, 'delete', resourceOf(ref), ref.name, '--wait=false');
  const { type, body } = patchOf(before, after, origins);
  return kubectl(ref, 'patch', resourceOf(ref), ref.name, '--type', type, '-p', JSON.stringify(body));
}

/** `kubectl wait` can only wait for one exact number, and the generation may have risen again. */
function waitCommand(acknowledgement: Acknowledgement): string {
  const { object, generation } = acknowledgement;
  const output = `jsonpath=${observedGenerationPath(acknowledgement)}`;
  const observed = kubectl(object, 'get', resourceOf(object), object.name, '-o', output);
  return `until [ "0$(${observed})" -ge ${generation} ]; do sleep 1; done`;
}

export function renderCommands(writes: Write[]): string {
  const followUps = writes.flatMap((write) => (write.followUp ? { ...write, command: write.followUp } : []));
  return [...writes, ...followUps]
    .flatMap((write, index, all) => [
      ...(write.on === all[index - 1]?.on ? [] : [`# On the ${write.on} cluster`]),
      ...(write.awaits ?? []).map(waitCommand),
      command(write),
    ])
    .join('\n');
}
