/** Why a group cannot have a setting, or cannot have one value of it. `describeObstacle` makes the sentence. */
import type { Path } from '@/lib/base/path';

/** `message` quotes the API server. */
export type MissingObject =
  { code: 'unreadable'; message: string } | { code: 'missing'; kind: string; name: string };

export interface MissingField {
  code: 'missing-field';
  kind: string;
  path: Path;
  /** The release of Cluster API that brings the field, and the feature gate that it needs there. */
  needs?: { release: string; featureGate: string };
}

export type SettingObstacle =
  | MissingObject
  | MissingField
  | {
      code:
        | 'not-offered'
        | 'no-count'
        | 'no-remediation'
        | 'no-bootstrap-template'
        | 'no-machine-template'
        | 'no-schema';
      kind: string;
    }
  | { code: 'class-only' | 'class-makes-template' | 'class-sets-value' | 'one-version' }
  | { code: 'no-class' | 'no-variables' | 'no-kubeadm-template' | 'default-only' | 'taint-gate-off' }
  | { code: 'class-sets-key' | 'damaged-annotation'; key: string }
  | { code: 'cluster-sets-variable'; name: string }
  | { code: 'scaled-outside'; manager?: string }
  | { code: 'needs-bootstrap-template'; key: string; cause: SettingObstacle }
  | { code: 'capacity-unknown' };
