import type { Sentences } from '@/lib/base/kinded';
import { formatPath } from '@/lib/base/path';
import { separatorOf } from '@/lib/capi/kubelet/flags';
import type { ValueType } from '@/lib/capi/kubelet/value-type';
import { propagates, ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import { TAINT_EFFECTS } from '@/lib/kube/taints';
import { nameList } from '@/lib/base/text';
import type { BootstrapFaults } from './fault';

const NO_JOIN = 'so no machine would join';
const NO_START = 'The kubelet would not start';
const USE_BASE64 = 'Store the content as base64, with encoding: base64.';
const LARGE = 2 ** 31 - 1;

const TYPE_WORDS = {
  any: 'a value',
  boolean: 'true or false',
  text: 'text, in quotes',
  duration: 'a time with its unit, such as 30s or 5m',
  quantity: 'a quantity as text, such as "500m" or "1Gi"',
  threshold: 'a quantity or a share as text, such as "500Mi" or "10%"',
  fraction: 'a number above 0 and up to 1',
  list: 'a list',
  map: 'entries in the form name: value',
  fields: 'fields in the form name: value',
};

function describeType(expected: ValueType): string {
  if (expected.type === 'choice') return `one of ${expected.choices.join(', ')}`;
  if (expected.type !== 'integer') return TYPE_WORDS[expected.type];
  const { least, most } = expected;
  if (most < LARGE) return `a whole number from ${least} to ${most}`;
  return least > -LARGE ? `a whole number, ${least} or more` : 'a whole number';
}

const suggest = (nearest: string | undefined): string =>
  nearest ? `Did you mean ${nearest}?` : 'Check its spelling, or remove it.';

function labelCure(key: string): string {
  if (key.startsWith(ROLE_PREFIX) || propagates('labels', key))
    return `Cluster API can set it instead: give it under ${key.startsWith(ROLE_PREFIX) ? 'Roles' : 'Node labels'} in Group Configuration, or among the labels of the group's machines.`;
  return 'Use a domain of your own, or node.kubernetes.io.';
}

export const BOOTSTRAP_WORDING: Sentences<BootstrapFaults> = {
  'bootstrap/file-indent': ({ file }) =>
    `The indented first line of ${file} makes the user data unreadable, ${NO_JOIN}. ${USE_BASE64}`,
  'bootstrap/file-character': ({ file, codePoint }) =>
    `The control character U+${codePoint.toString(16).toUpperCase().padStart(4, '0')} in ${file} makes the user data unreadable, ${NO_JOIN}. ${USE_BASE64}`,
  'bootstrap/file-altered': ({ file }) =>
    `${file} would reach the machine without its indentation or its carriage returns. ${USE_BASE64}`,
  'bootstrap/file-base64': ({ file }) =>
    `The content of ${file} is not base64, ${NO_JOIN}. Encode it, or remove the field encoding.`,
  'bootstrap/file-path': ({ file }) => `${file} is not a full path on Linux. Give one such as /etc/motd.`,
  'bootstrap/file-mode': ({ file }) =>
    `The permissions of ${file} would be misread. Give an octal mode with a leading zero, such as "0644".`,
  'bootstrap/file-mode-missing': ({ file }) =>
    `With Ignition, Cluster API makes no bootstrap data while ${file} has no mode. Add permissions: "0644".`,
  'bootstrap/owner-too-early': ({ file, owner }) =>
    `cloud-init writes ${file} before it creates its owner ${owner}, and then stops writing files, ${NO_JOIN}. Remove the owner, and run chown in preKubeadmCommands.`,
  'bootstrap/owner-is-number': ({ file, owner }) =>
    `cloud-init looks up the owner ${owner} of ${file} as a name, and then stops writing files, ${NO_JOIN}. Remove the owner, and run chown in preKubeadmCommands.`,
  'bootstrap/owner-unknown': ({ file, owner }) =>
    `Machines will join only if their image already has ${owner}, the owner of ${file}. If it does not, remove the owner, and run chown in preKubeadmCommands.`,

  'bootstrap/needs-quotes': ({ field }) =>
    `Cluster API pastes ${formatPath(field)} into YAML without quotes, where this value would be misread or break the user data. Keep it on one line, and remove any ": ", or make a pair of double quotes part of the value.`,
  'bootstrap/jinja-syntax': ({ excerpt }) =>
    `cloud-init reads "${excerpt}" as a Jinja template and fails, ${NO_JOIN}. Remove it, or put it between {% raw %} and {% endraw %}. A file's content can also be stored as base64.`,
  'bootstrap/jinja-variable': ({ variable }) =>
    `cloud-init reads {{ ${variable} }} as a Jinja variable, and has none of that name. Use one such as ds.meta_data.hostname, or put the text between {% raw %} and {% endraw %}.`,
  'bootstrap/default-login': () =>
    "This list of users removes the image's default login, and the cloud's key pair with it. To keep them, add a user named default.",
  'bootstrap/linux-path': ({ file }) =>
    `${file} is a Linux path, and these machines run Windows. Remove it, or give a path such as C:\\k\\setup.ps1.`,
  'bootstrap/linux-script': ({ script }) =>
    `${script} is for a Linux shell, and these machines run Windows. Remove it, or use a PowerShell command in the template's preKubeadmCommands.`,

  'bootstrap/patch-name': ({ file }) =>
    `kubeadm stops at the patch ${file}, ${NO_JOIN}. After the + in its name, put strategic, merge or json.`,
  'bootstrap/patch-syntax': ({ file, line }) =>
    `kubeadm cannot read line ${line} of the patch ${file}, ${NO_JOIN}. Correct its YAML.`,
  'bootstrap/patches-missing': ({ directory }) =>
    `No file is written to ${directory}, and kubeadm stops if its directory of patches is missing. Unless the image or a command makes it, remove patches.directory.`,

  'bootstrap/flag-unknown': ({ flag, nearest }) =>
    `The kubelet does not start with a flag that it does not know, such as ${flag}. ${suggest(nearest)}`,
  'bootstrap/flag-removed': ({ flag, minor }) =>
    `The kubelet of Kubernetes 1.${minor} no longer has the flag ${flag}, and would not start. Remove the flag.`,
  'bootstrap/flag-space': ({ flag }) =>
    `${NO_START}, because kubeadm passes ${flag} on without quotes. Remove the spaces from its value.`,
  'bootstrap/flag-value': ({ flag, entry, expected }) => {
    const cure =
      expected.type === 'map'
        ? `pairs such as a${separatorOf(flag)}b, separated by commas`
        : describeType(expected);
    const part = typeof entry[0] === 'string' ? ` for ${entry[0]}` : '';
    return `${NO_START} with this value of the flag ${flag}. Give ${cure}${part}.`;
  },
  'bootstrap/node-label': ({ key }) => `${NO_START} with ${key} in node-labels. ${labelCure(key)}`,
  'bootstrap/label-syntax': ({ key, value }) =>
    `${NO_START} with these node-labels. ${labelKeyProblem(key) ?? labelValueProblem(value)}`,
  'bootstrap/taint': ({ taint }) =>
    `${NO_START} with the taint "${taint}". Give key=value:Effect, where the effect is one of ${TAINT_EFFECTS.join(', ')}.`,
  'bootstrap/taints-replaced': ({ taints }) =>
    `On a worker the flag register-with-taints replaces the taints at join time, so nodes would not get ${nameList(taints)}. Give all taints in one of the two places.`,

  'bootstrap/setting-unknown': ({ setting, nearest }) =>
    `The kubelet has no setting ${formatPath(setting)}, and would ignore it. ${suggest(nearest)}`,
  'bootstrap/setting-key': ({ setting, nearest }) =>
    `${NO_START} with ${formatPath(setting)}. ${suggest(nearest)}`,
  'bootstrap/setting-value': ({ setting, expected }) =>
    `${NO_START} with this value of ${formatPath(setting) || 'its configuration'}. Give ${describeType(expected)}.`,
  'bootstrap/setting-needs': ({ setting, needs }) =>
    `${NO_START} with this ${formatPath(setting)} unless ${formatPath(needs)} is set too. Add that setting.`,
  'bootstrap/setting-excludes': ({ setting, other }) =>
    `${NO_START} with both ${formatPath(setting)} and ${formatPath(other)}. Remove one of them.`,
  'bootstrap/setting-order': ({ setting, longer }) =>
    `${NO_START}, because ${formatPath(longer)} is too short. Make it longer than ${formatPath(setting)}.`,
  'bootstrap/image-collection': ({ high, low }) =>
    `Image collection would start at ${high}% and stop at ${low}%. It must stop below where it starts, or the kubelet does not start.`,
  'bootstrap/parallel-pulls': ({ most }) =>
    `${NO_START} with maxParallelImagePulls ${most} while serializeImagePulls is true. Set that to false.`,
};
