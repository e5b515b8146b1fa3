import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import type { Path } from '@/lib/base/path';
import type { SettingObstacle } from './obstacle';

/** A group among the objects around it. */
export interface Scope {
  readonly group: Group;
  readonly objects: KubeObject[];
}

/** A scope that always shows the draft as it now is, and writes to it on behalf of one setting. */
export interface Editor extends Scope {
  readonly draft: Draft;
  readonly snapshot: ClusterSnapshot;
  readonly changeId: string;
  set(object: KubeObject, path: Path, value: unknown): void;
  refuse(obstacle: SettingObstacle): void;
}

/** How one setting maps to objects. */
export interface Setting<Value> {
  read(scope: Scope): Value;
  /** Why this group cannot change it, if so. */
  unsupported(scope: Scope, snapshot: ClusterSnapshot): SettingObstacle | undefined;
  write(editor: Editor, value: Value): void;
}

export const CLASS_ONLY: SettingObstacle = { code: 'class-only' };

export function notOffered({ kind }: Group): SettingObstacle {
  return { code: 'not-offered', kind };
}
