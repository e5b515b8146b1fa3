import { stringAt } from '@/lib/base/path';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC, templateOf } from '@/lib/capi/settings/template';
import { parseVersion } from '@/lib/kube/version';
import type { BootTarget } from './fault';

/** Where the machine templates of vSphere and Azure name their system. */
const OS_FIELDS = [['os'], ['osDisk', 'osType']];

export function bootTargetOf(scope: Scope): BootTarget {
  const saysWindows = OS_FIELDS.some(
    (path) => stringAt(templateOf(scope), [...TEMPLATE_SPEC, ...path]) === 'Windows',
  );
  return {
    os: saysWindows ? 'Windows' : SETTINGS.os.read(scope),
    minorVersion: parseVersion(SETTINGS.version.read(scope))?.minor,
  };
}
