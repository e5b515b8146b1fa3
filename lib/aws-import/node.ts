/** What a group's tags and user data say about its nodes. */
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { readScript } from '@/lib/changes/group/form-text';
import type { Entry, FormValues } from '@/lib/changes/group/form-values';
import { nodeLabelProblem } from '@/lib/changes/group/rules';
import { taintListProblem } from '@/lib/changes/group/taint-rules';
import { listAt, stringAt, type Fields } from '@/lib/kube/path';
import { parseQuantity } from '@/lib/kube/quantity';
import { parseTaint, taintSchema, type Taint } from '@/lib/kube/taints';
import { fromBase64, nameList } from '@/lib/text';
import type { Skip } from './machine';

const NODE_TEMPLATE = 'k8s.io/cluster-autoscaler/node-template/';
/** Tags by which AWS and the autoscaler find the old group, and which mean nothing for the new one. */
const BOOKKEEPING = /^(aws:|eks:|k8s\.io\/cluster-autoscaler\/[^/]+$|kubernetes\.io\/cluster\/|Name$)/;
const RESOURCES = ['cpu', 'memory', 'nvidia.com/gpu'].map((name) => `${NODE_TEMPLATE}resources/${name}`);

export interface NodeTraits {
  roles: string[];
  labels: Entry[];
  taints: Taint[];
  capacity: FormValues['capacity'];
}

export function nodeTraits(group: Fields, skip: Skip): NodeTraits {
  const tags = listAt(group, ['Tags']).map((tag) => ({
    key: stringAt(tag, ['Key']) ?? '',
    value: stringAt(tag, ['Value']) ?? '',
  }));
  const under = (kind: string): Entry[] =>
    tags.flatMap(({ key, value }) => {
      const prefix = `${NODE_TEMPLATE}${kind}/`;
      return key.startsWith(prefix) ? { key: key.slice(prefix.length), value } : [];
    });
  const isRole = ({ key }: Entry): boolean => key.startsWith(ROLE_PREFIX);

  const labels = under('label').filter((label) => {
    const problem = !isRole(label) && nodeLabelProblem(label.key, label.value);
    if (problem) skip(`The label ${label.key}. ${problem}`);
    return !problem && !isRole(label);
  });
  const taints: Taint[] = [];
  for (const { key, value } of under('taint')) {
    const taint = taintSchema.safeParse(parseTaint(`${key}=${value}`)).data;
    const problem = taint ? taintListProblem(taints, [...taints, taint]) : 'Its tag is not value:Effect.';
    if (taint && !problem) taints.push(taint);
    else skip(`The taint ${key}. ${problem}`);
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
