/** What a node could not join with. */
import { propagates, ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { labelKeyProblem, labelNameProblem, labelValueProblem } from '@/lib/kube/names';
import { kubeletMaySet } from '@/lib/capi/bootstrap/kubelet-flags';
import { badSyntax, broken, type SettingProblem } from './problem';

const MAX_FILE_BYTES = 7500;

export function checkRole(role: string, controlPlane: boolean): SettingProblem | undefined {
  return !controlPlane && ['control-plane', 'master'].includes(role)
    ? broken('invalid/control-plane-role', { role })
    : badSyntax(labelNameProblem(role));
}

export function checkNodeLabel(key: string, value: string): SettingProblem | undefined {
  if (key.startsWith(ROLE_PREFIX))
    return broken('invalid/role-as-label', { key, role: key.slice(ROLE_PREFIX.length) });
  const reserved = !propagates('labels', key) && !kubeletMaySet(key);
  return reserved
    ? broken('invalid/reserved-node-label', { key })
    : badSyntax(labelKeyProblem(key) ?? labelValueProblem(value));
}

export function checkFileSize(text: string): SettingProblem | undefined {
  const tooLarge = new TextEncoder().encode(text).length > MAX_FILE_BYTES;
  return tooLarge ? broken('invalid/file-too-large', { mostBytes: MAX_FILE_BYTES }) : undefined;
}
