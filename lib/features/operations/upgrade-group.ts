/** Takes one group to a version and an image, and no other group with it. */
import { dequal as equal } from 'dequal';
import { fieldsAt, listAt, stringAt, withValue } from '@/lib/base/path';
import { findObject } from '@/lib/capi/api';
import {
  findGroup,
  groupsOf,
  infrastructurePath,
  infrastructureRefOf,
  isTopology,
  type Group,
} from '@/lib/capi/group';
import { editorFor, readSettings } from '@/lib/capi/settings';
import { GROUP_ANNOTATIONS, setMetadata } from '@/lib/capi/settings/home';
import type { Editor, Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import { clusterVariables, OVERRIDES, variables, variablesFor } from '@/lib/capi/settings/topology';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE, objectVersionOf } from '@/lib/capi/upgrade-holds';
import { describeSettings } from '@/lib/features/groups/describe';
import { editGroup, isHomeOf, type PlanInput } from '@/lib/features/groups/edit';
import { groupGone, groupSubject, obstacleBlocker } from '@/lib/features/groups/findings';
import { imageVariableOf } from '@/lib/features/groups/image-place';
import { Draft } from '@/lib/kube/draft';
import { schemaAt } from '@/lib/kube/schema';
import { consent } from '@/lib/plan/consent';
import { blocker, type Finding } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { orderedWrites } from '@/lib/plan/write';
import { imagePath, imageWarnings } from '@/lib/providers';
import { settableImageOf } from './images';
import type { UpgradeGroup } from './schemas';

/** The operation takes the workers next, and the image has a consent of its own. */
const SAID_OTHERWISE: Finding['kind'][] = ['version-skew/workers-next', 'image/other-version'];

/** `undefined` when the group has no place for an image. */
function withImage(
  scope: Scope,
  settings: GroupSettings,
  image: string,
  { schemas }: ClusterSnapshot,
): GroupSettings | undefined {
  if (isTopology(scope.group)) {
    const variable = imageVariableOf(variablesFor(scope));
    return variable ? { ...settings, variables: { ...settings.variables, [variable]: image } } : undefined;
  }
  const ref = infrastructureRefOf(scope.group);
  const schema = ref && schemaAt(schemas[ref.kind], TEMPLATE_SPEC);
  const path = schema && imagePath(ref, schema, settings.template);
  const value =
    path && schemaAt(schema, path)?.type === 'integer' && /^\d+$/.test(image) ? Number(image) : image;
  return path && { ...settings, template: withValue(settings.template, path, value) };
}

/** Points the group at an existing template, if that is exactly what it is to have. */
function restoreTemplate(editor: Editor, name: string, { template }: GroupSettings): void {
  const ref = infrastructureRefOf(editor.group);
  const earlier = ref && findObject(editor.objects, { ...ref, name });
  if (earlier && !isTopology(editor.group) && equal(fieldsAt(earlier, TEMPLATE_SPEC), template))
    editor.set(editor.group.home.object, [...infrastructurePath(editor.group), 'name'], name);
}

/** The control plane's step holds every worker group back, and each group's own step lets it go. */
function orderTopology(
  editorOf: (group: Group) => Editor,
  group: Group,
  siblings: Group[],
  raisesVersion: boolean,
): void {
  const hold = (each: Group, held: boolean): void => {
    setMetadata(editorOf(each), GROUP_ANNOTATIONS, HOLD_UPGRADE_SEQUENCE, undefined);
    setMetadata(editorOf(each), GROUP_ANNOTATIONS, DEFER_UPGRADE, held ? '' : undefined);
  };
  if (group.role !== 'control-plane') hold(group, false);
  else if (raisesVersion) for (const each of siblings) if (each.role !== 'control-plane') hold(each, true);
}

/** Once every group overrides the image with the same value, that becomes the cluster's. No machine changes by it. */
function mergeOverrides(
  editorOf: (group: Group) => Editor,
  siblings: Group[],
  variable: string,
  image: string,
): void {
  const users = siblings.map(editorOf).filter((editor) => variable in variables.read(editor));
  const [first] = users;
  if (!first || users.some((editor) => variables.read(editor)[variable] !== image)) return;
  clusterVariables.write(first, { ...clusterVariables.read(first), [variable]: image });
  for (const editor of users) {
    const { cluster, home } = editor.group;
    const path = [...home.base, ...OVERRIDES];
    const all = listAt(cluster, path);
    const others = all.filter((each) => stringAt(each, ['name']) !== variable);
    if (others.length === all.length) continue;
    if (others.length > 0) editor.set(cluster, path, others);
    else editor.set(cluster, path.slice(0, -1), undefined);
  }
}

export function planUpgradeGroup(change: UpgradeGroup, input: PlanInput): Proposal {
  const { snapshot, changeId } = input;
  const { ref, objects } = snapshot;
  const { version, image } = change;
  const group = findGroup(groupsIn(ref, objects), change.group);
  const subjects = [groupSubject(group ?? change.group)];
  const asked = action('upgrade-group', subjects, { version, image });
  if (!group || group.object?.metadata.deletionTimestamp) return propose(asked, [groupGone(change.group)]);

  const scope = { group, objects };
  const follows = isTopology(group) && group.role !== 'control-plane';
  if (version && follows && version !== stringAt(group.cluster, ['spec', 'topology', 'version']))
    return propose(asked, [blocker('not-possible/control-plane-first', subjects, { version })]);
  const current = readSettings(scope);
  const versioned = version && !follows ? { ...current, version } : current;
  const isNewImage = !!image && image !== settableImageOf(scope);
  const after = isNewImage ? withImage(scope, versioned, image, snapshot) : versioned;
  if (!after) return propose(asked, [blocker('not-possible/no-image-field', subjects, {})]);

  const proposal = propose(asked);
  const { plan, summary } = proposal;
  const draft = new Draft(objects);
  const editorOf = (id: Group): Editor =>
    editorFor(
      {
        draft,
        snapshot,
        changeId,
        refuse: (_, obstacle) => plan.findings.push(obstacleBlocker(id, obstacle)),
      },
      id,
      'version',
    );
  if (change.template && isNewImage) restoreTemplate(editorOf(group), change.template, after);
  editGroup(plan, { draft, id: group, before: readSettings(editorOf(group)), after }, input);
  plan.findings = plan.findings.filter(({ kind }) => !SAID_OTHERWISE.includes(kind));
  const reached = { ...after, version: version ?? after.version };
  summary.fields = describeSettings(
    { ...current, version: objectVersionOf(group) ?? current.version },
    reached,
    infrastructureRefOf(group),
  );
  if (isBlocked(plan)) return proposal;

  if (isTopology(group)) {
    const siblings = groupsOf(group.cluster, objects).filter(isTopology);
    const variable = imageVariableOf(variablesFor(scope));
    if (version) orderTopology(editorOf, group, siblings, after.version !== current.version);
    if (variable && isNewImage) mergeOverrides(editorOf, siblings, variable, image);
  }
  if (!isBlocked(plan)) plan.writes = orderedWrites(draft.revisions, isHomeOf(group));
  const target = { version: reached.version ?? undefined, otherImages: [] };
  for (const doubt of plan.writes.length > 0
    ? imageWarnings(image ?? settableImageOf(scope) ?? '', target)
    : [])
    if (doubt.kind === 'image/other-version')
      plan.consents.push(consent('image-version', subjects, doubt.params));
  return proposal;
}
