/** Takes a group in a draft from one set of settings to another. Configuring and creating both go through here. */
import { hostsEtcd } from '@/lib/capi/control-plane/contract';
import { groupsOf, type Group, type GroupId } from '@/lib/capi/group';
import { editorFor, SETTINGS, unsupportedSettings, type EditorContext } from '@/lib/capi/settings';
import type { Editor, Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC, templateOf } from '@/lib/capi/settings/template';
import type { GroupSettings, SettingName } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { familyBlockers } from './family/rules';
import { blocker, warning } from '@/lib/plan/finding';
import { isBlocked, type Plan } from '@/lib/plan/plan';
import type { Draft } from '@/lib/kube/draft';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { withValue } from '@/lib/base/path';
import { schemaAt } from '@/lib/kube/schema';
import {
  checkTemplateSpec,
  describeTemplateField,
  imageWarnings,
  summariseTemplate,
  templateWarnings,
} from '@/lib/providers';
import { addConsequences, type ClusterTraits } from './consequences';
import { keepCapacityTrue, needsCapacity, sizeFactsOf } from './from-zero';
import { changedSettings, checkEdit } from './rules';
import type { Answers } from './schemas';
import { judgeVersion } from './version-rules';
import { groupSubject, obstacleBlocker } from './findings';
import type { GroupTraits } from '@/lib/capi/settings/checks/problem';
import { controlPlaneSurge } from '@/lib/capi/settings/checks/rollout';

/** All that a planner of groups is given besides the change. */
export interface PlanInput {
  changeId: string;
  snapshot: ClusterSnapshot;
  clusterTraits: ClusterTraits;
}

interface GroupEdit extends Answers {
  draft: Draft;
  id: GroupId;
  before: GroupSettings;
  after: GroupSettings;
  /** A new group has no past, so even the values that it inherits are checked. */
  isNew?: boolean;
}

export function isHomeOf(group: Group): (object: KubeObject) => boolean {
  return (object) => sameObject(refOf(object), refOf(group.home.object));
}

export function traitsOf(group: Group): GroupTraits {
  return { controlPlane: group.role === 'control-plane', hostsEtcd: hostsEtcd(group) };
}

/** The images of the cluster's other groups. */
export function otherImages({ group, objects }: Scope): string[] {
  return groupsOf(group.cluster, objects)
    .filter((other) => other.name !== group.name)
    .flatMap((other) => {
      const template = templateOf({ group: other, objects });
      return (template && summariseTemplate(template).image) ?? [];
    });
}

export function checkMachines(
  plan: Plan,
  scope: Scope,
  snapshot: ClusterSnapshot,
  { before, after }: Pick<GroupEdit, 'before' | 'after'>,
  judged: SettingName[],
): void {
  const subjects = [groupSubject(scope.group)];
  const skew =
    judged.includes('version') && judgeVersion(scope, before.version, after.version, snapshot.machines);
  if (skew) plan.findings.push(skew);
  const template = templateOf(scope);
  if (!template || !(judged.includes('template') || judged.includes('version'))) return;
  const kind = refOf(template);
  const schema = schemaAt(snapshot.schemas[kind.kind], TEMPLATE_SPEC);
  if (schema && judged.includes('template')) {
    const problems = checkTemplateSpec(kind, after.template, schema);
    for (const { message, path } of problems) {
      const problem =
        path.length > 0 ? `${describeTemplateField(kind, path, undefined).label}: ${message}` : message;
      plan.findings.push(blocker('invalid', subjects, { problem }, { field: 'template', path }));
    }
    for (const each of templateWarnings(kind, after.template))
      plan.findings.push(warning(each.kind, subjects, each.params));
  }
  // A class may derive the image from variables or the version, which shows only once it has reconciled.
  const image = scope.group.home.classPart
    ? undefined
    : summariseTemplate(withValue(template, TEMPLATE_SPEC, after.template)).image;
  const doubts = image
    ? imageWarnings(image, { version: after.version ?? undefined, otherImages: otherImages(scope) })
    : [];
  for (const each of doubts) plan.findings.push(warning(each.kind, subjects, each.params));
}

function write<Name extends SettingName>(editor: Editor, name: Name, settings: GroupSettings): void {
  SETTINGS[name].write(editor, settings[name]);
}

/** Fills the plan's findings and the draft. With blockers, the draft is not to be used. */
export function editGroup(
  plan: Plan,
  edit: GroupEdit,
  { changeId, snapshot, clusterTraits }: PlanInput,
): void {
  const { draft, id, before, after } = edit;
  const refuse: EditorContext['refuse'] = (field, obstacle) =>
    plan.findings.push(obstacleBlocker(group, obstacle, field));
  const editor = (field: string): Editor => editorFor({ draft, snapshot, changeId, refuse }, id, field);
  const { group, objects } = editor('');
  const scope = { group, objects };
  const traits = traitsOf(group);
  const changed = changedSettings(before, after);
  const unsupported = unsupportedSettings(scope, snapshot);

  for (const name of changed) if (unsupported[name]) refuse(name, unsupported[name]);
  plan.findings.push(
    ...checkEdit({ ...traits, ...edit }, [groupSubject(group)]),
    ...familyBlockers(scope, before, after),
  );
  const inherited = (['version', 'template'] as const).filter((name) => edit.isNew && !unsupported[name]);
  checkMachines(plan, scope, snapshot, edit, [...changed, ...inherited]);
  if (isBlocked(plan)) return;

  const stored = traits.controlPlane ? { ...after, maxSurge: controlPlaneSurge(after) } : after;
  for (const name of changed) write(editor(name), name, stored);
  const size = sizeFactsOf(group, templateOf(scope));
  if (needsCapacity(size, before, after))
    keepCapacityTrue(editor('capacity'), size, before, after, edit.capacity);
  addConsequences(plan, {
    ...scope,
    ...clusterTraits,
    ...traits,
    before,
    after,
    machines: snapshot.machines,
  });
}
