/** What a group's tags and user data say about its nodes. */
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { readScript } from '@/lib/capi/settings/form/readers';
import type { FormValues } from '@/lib/features/groups/form-values';
import { checkNodeLabel } from '@/lib/capi/settings/checks/nodes';
import { checkTaints } from '@/lib/capi/settings/checks/taints';
import { describeSettingProblem } from '@/lib/capi/settings/checks/wording';
import { listAt, stringAt, type Fields } from '@/lib/base/path';
import { parseQuantity } from '@/lib/kube/quantity';
import { parseTaint, taintSchema, type Taint } from '@/lib/kube/taints';
import { fromBase64 } from '@/lib/base/base64';
import { nameList } from '@/lib/base/text';
import type { Skip } from './machine';
import type { KeyValueRow } from '@/lib/capi/settings/form/readers';

const NODE_TEMPLATE = 'k8s.io/cluster-autoscaler/node-template/';
/** Tags by which AWS and the autoscaler find the old group, and which mean nothing for the new one. */
const BOOKKEEPING = /^(aws:|eks:|k8s\.io\/cluster-autoscaler\/[^/]+$|kubernetes\.io\/cluster\/|Name$)/;
const RESOURCES = ['cpu', 'memory', 'nvidia.com/gpu'].map((name) => `${NODE_TEMPLATE}resources/${name}`);

export interface TaggedTraits {
  roles: string[];
  labels: KeyValueRow[];
  taints: Taint[];
  capacity: FormValues['capacity'];
}

export function nodeTraits(group: Fields, skip: Skip): TaggedTraits {
  const tags = listAt(group, ['Tags']).map((tag) => ({
    key: stringAt(tag, ['Key']) ?? '',
    value: stringAt(tag, ['Value']) ?? '',
  }));
  const under = (kind: string): KeyValueRow[] =>
    tags.flatMap(({ key, value }) => {
      const prefix = `${NODE_TEMPLATE}${kind}/`;
      return key.startsWith(prefix) ? { key: key.slice(prefix.length), value } : [];
    });
  const isRole = ({ key }: KeyValueRow): boolean => key.startsWith(ROLE_PREFIX);

  const labels = under('label').filter((label) => {
    const problem = !isRole(label) && checkNodeLabel(label.key, label.value);
    if (problem) skip(`The label ${label.key}. ${describeSettingProblem(problem)}`);
    return !problem && !isRole(label);
  });
  const taints: Taint[] = [];
  for (const { key, value } of under('taint')) {
    const taint = taintSchema.safeParse(parseTaint(`${key}=${value}`)).data;
    const problem = taint && checkTaints({ before: taints, after: [...taints, taint] });
    if (!taint) skip(`The taint ${key}. Its tag is not value:Effect.`);
    else if (problem) skip(`The taint ${key}. ${describeSettingProblem(problem)}`);
    else taints.push(taint);
  }
  const others = tags
    .map(({ key }) => key)
    .filter(
      (key) =>
        !BOOKKEEPING.test(key) && !RESOURCES.includes(key) && !/node-template\/(label|taint)\//.test(key),
    );
  if (others.length > 0) skip(`The tags ${nameList(others, 10)}.`);

  const [cpus, memory, gpus] = RESOURCES.map((name) =>
    parseQuantity(tags.find(({ key }) => key === name)?.value),
  );
  const capacity = {
    cpus: String(cpus ?? ''),
    memory: memory ? `${Math.floor(memory / 2 ** 20)}Mi` : '',
    gpus: String(gpus ?? ''),
  };
  const roles = under('label')
    .filter(isRole)
    .map(({ key }) => key.slice(ROLE_PREFIX.length));
  return { roles, labels, taints, capacity };
}

const MIME_SCRIPT = /^Content-Type: text\/x-shellscript.*\n(?:.+\n)*\n(#![^]*?)\n--/gim;

/** Only a shell script can become a start-up script: Cluster API writes the cloud-config itself. */
export function startupScript(data: Fields, skip: Skip): string | undefined {
  const encoded = stringAt(data, ['UserData']);
  if (!encoded) return undefined;
  const text = (fromBase64(encoded) ?? encoded).replace(/\r\n?/g, '\n').trim();
  const [part, ...more] = [...text.matchAll(MIME_SCRIPT)].map(([, script]) => script);
  const script = text.startsWith('#!') ? text : part;
  if (!script) skip('The user data: it is not a shell script.');
  else if (more.length > 0 || (part && (text.match(/^Content-Type: (?!multipart)/gim)?.length ?? 0) > 1))
    skip('The parts of the user data besides its first shell script.');
  return script && readScript(script);
}
