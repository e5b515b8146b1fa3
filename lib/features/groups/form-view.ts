/** All that the group dialogs need to know when they open. */
import { mapValues } from 'es-toolkit';
import { isHosted } from '@/lib/capi/control-plane/contract';
import { describeObstacle } from '@/lib/capi/wording';
import { failureDomainsOf, isTopologyOwned } from '@/lib/capi/api';
import { isDefaultGroup, isTopology, type GroupRole } from '@/lib/capi/group';
import { healthChecksOf, sharedWith } from '@/lib/capi/health-check';
import { readSettings, unsupportedSettings } from '@/lib/capi/settings';
import { newCheckName } from '@/lib/capi/settings/health-checks';
import type { Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC, templateOf } from '@/lib/capi/settings/template';
import { variablesFor, type Variable } from '@/lib/capi/settings/topology';
import type { GroupSettings, SettingName } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { otherImages, traitsOf } from './edit';
import { sizeFactsOf, type SizeFacts } from './from-zero';
import type { GroupTraits } from '@/lib/capi/settings/checks/problem';
import { withoutBookkeeping } from '@/lib/plan/render';
import type { Parent } from './family/inheritance';
import { heirsOf, parentOf } from './family/relatives';
import { gitOpsOwner, type GitOpsOwner } from '@/lib/kube/gitops';
import { refOf, type ObjectRef } from '@/lib/kube/object';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import type { ImageOption } from '@/lib/providers';
import type { Host } from '@/lib/providers/hosts';

export interface GroupForm extends GroupTraits {
  name: string;
  kind: string;
  role: GroupRole;
  topology: boolean;
  /** A control plane without machines. */
  hosted: boolean;
  values: GroupSettings;
  /** For each setting that this group cannot change, the reason. */
  unsupported: Partial<Record<SettingName, string>>;
  owner?: GitOpsOwner;
  autoscalerRuns?: boolean;
  failureDomains: string[];
  template?: { ref: ObjectRef; schema: Schema };
  otherImages: string[];
  hosts?: Host[];
  size: SizeFacts;
  variables: Variable[];
  newCheckName: string;
  /** By a health check's name, the other groups that it watches. */
  sharedChecks: Record<string, string[]>;
  /** For a new group, the existing checks whose selectors will match it. */
  watchedBy: string[];
  /** For a group that can inherit. */
  parent?: Parent;
  /** For `default`: the groups that inherit from it. */
  heirs?: string[];
}

export interface NewGroupForm extends GroupForm {
  takenNames: string[];
  sources: string[];
  source?: string;
  /** Kinds of machine template, the cluster's own first. */
  providers: string[];
  workerClasses: string[];
  workerClass?: string;
}

export function toGroupForm(scope: Scope, snapshot: ClusterSnapshot): GroupForm {
  const { group } = scope;
  const template = templateOf(scope);
  const schema = template && schemaAt(snapshot.schemas[template.kind], TEMPLATE_SPEC);
  const checks = healthChecksOf(scope).filter((check) => !isTopologyOwned(check));
  const unsupported = unsupportedSettings(scope, snapshot);
  return {
    ...traitsOf(group),
    name: group.name,
    kind: group.kind,
    role: group.role,
    topology: isTopology(group),
    hosted: isHosted(group),
    values: readSettings(scope),
    unsupported: mapValues(unsupported, (obstacle) => obstacle && describeObstacle(obstacle)),
    owner: gitOpsOwner(group.home.object),
    failureDomains: failureDomainsOf(group.cluster),
    template: schema && { ref: refOf(template), schema },
    otherImages: otherImages(scope),
    size: sizeFactsOf(group, template && { ...withoutBookkeeping(template), status: template.status }),
    variables: isTopology(group) ? variablesFor(scope) : [],
    newCheckName: newCheckName(scope),
    watchedBy: [],
    parent: parentOf(scope, unsupported),
    heirs: isDefaultGroup(group) ? heirsOf(scope).map((heir) => heir.group.name) : undefined,
    sharedChecks: Object.fromEntries(checks.map((check) => [check.metadata.name, sharedWith(check, scope)])),
  };
}

export interface ImageList {
  options: ImageOption[];
  /** What to know about the provider's catalogue, or why it is missing. */
  note?: string;
}
