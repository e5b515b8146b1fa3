/** Every part of a group's bootstrap configuration, behind one way to read and write it. */
import { findObject, KUBEADM_CONFIG_TEMPLATE } from '@/lib/capi/api';
import { BOOTSTRAP_PATH, bootstrapRefOf, isTopology } from '@/lib/capi/group';
import { afterJoinScript, startupScript } from '@/lib/capi/settings/boot-file';
import { kubeadmConfigOf, kubeadmUnsupported, setKubeadm, setKubeadmList } from '@/lib/capi/settings/kubeadm';
import { CLASS_ONLY, type Scope, type Setting } from '@/lib/capi/settings/setting';
import { editableTemplate, TEMPLATE_SPEC, whyMissing } from '@/lib/capi/settings/template';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, listAt, type Fields } from '@/lib/base/path';
import { files } from './files';
import { kubelet, kubeletFlags } from '@/lib/capi/kubelet/kubeadm';
import { sshKeys } from './users';
import { NODE_CONFIG_NAMES, type NodeConfig, type NodeConfigName } from './values';

const ntpServers: Setting<string[]> = {
  read: (scope) => listAt(kubeadmConfigOf(scope), ['ntp', 'servers']).map(String),
  unsupported: kubeadmUnsupported,
  write(editor, servers) {
    setKubeadmList(editor, ['ntp', 'servers'], servers);
    if (servers.length > 0) setKubeadm(editor, ['ntp', 'enabled'], true);
  },
};

function otherTemplateOf({ group, objects }: Scope): KubeObject | undefined {
  const ref = bootstrapRefOf(group);
  return ref?.kind.endsWith('Template') && ref.kind !== KUBEADM_CONFIG_TEMPLATE.kind
    ? findObject(objects, ref)
    : undefined;
}

const bootstrap: Setting<Fields> = {
  read: (scope) => fieldsAt(otherTemplateOf(scope), TEMPLATE_SPEC) ?? {},
  unsupported(scope, snapshot) {
    if (isTopology(scope.group)) return CLASS_ONLY;
    if (otherTemplateOf(scope)) return undefined;
    const ref = bootstrapRefOf(scope.group);
    return ref?.kind.endsWith('Template') && !findObject(scope.objects, ref)
      ? whyMissing(ref, snapshot)
      : { code: 'no-bootstrap-template', kind: scope.group.kind };
  },
  write: (editor, spec) => editor.set(editableTemplate(editor, BOOTSTRAP_PATH), TEMPLATE_SPEC, spec),
};

export const NODE_CONFIG: { [Name in NodeConfigName]: Setting<NodeConfig[Name]> } = {
  files,
  kubelet,
  kubeletFlags,
  startupScript,
  afterJoinScript,
  ntpServers,
  sshKeys,
  bootstrap,
};

export function readNodeConfig(scope: Scope): NodeConfig {
  return Object.fromEntries(
    NODE_CONFIG_NAMES.map((name) => [name, NODE_CONFIG[name].read(scope)]),
  ) as NodeConfig;
}
