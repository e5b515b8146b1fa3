import type { GroupKind } from './object';

export const CONFIG_MAP: GroupKind = { group: '', kind: 'ConfigMap' };
