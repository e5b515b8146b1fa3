/** An edit under Node Configuration is also an edit of the group's settings, with all that follows from one. */
import { dequal as equal } from 'dequal';
import { omit } from 'es-toolkit';
import { writeNodeTraits } from '@/lib/capi/capacity';
import { findGroup, type Group } from '@/lib/capi/group';
import { withAllThresholds } from '@/lib/capi/kubelet/rules';
import { readSettings, SETTINGS } from '@/lib/capi/settings';
import { LABELS_FLAG } from '@/lib/capi/settings/descriptors/kubelet';
import { parseLabelList } from '@/lib/capi/settings/node-metadata';
import type { Editor, Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import type { PlanInput } from '@/lib/features/groups/edit';
import { handDown } from '@/lib/features/groups/family/hand-down';
import { overridesAfter } from '@/lib/features/groups/family/inheritance';
import { differingParameters, takeParameters } from '@/lib/features/groups/family/parameters';
import { parentIn } from '@/lib/features/groups/family/rules';
import { needsCapacity, sizeFactsOf } from '@/lib/features/groups/from-zero';
import type { Draft } from '@/lib/kube/draft';
import type { Proposal } from '@/lib/plan/proposal';
import type { Write } from '@/lib/plan/write';
import type { NodeConfig } from './bootstrap/values';
import type { ConfigureNodes } from './schemas';

function settingsIn({ kubelet, kubeletFlags, startupScript }: Partial<NodeConfig>): Partial<GroupSettings> {
  return {
    ...(kubelet && { kubelet }),
    ...(startupScript !== undefined && { startupScript }),
    ...(kubeletFlags && {
      kubeletFlags: omit(kubeletFlags, [LABELS_FLAG]),
      nodeLabels: parseLabelList(kubeletFlags[LABELS_FLAG]),
    }),
  };
}

function settingsEdit({ from, to }: ConfigureNodes): Record<'from' | 'to', Partial<GroupSettings>> {
  const kubelet = to.kubelet && withAllThresholds(from.kubelet ?? {}, to.kubelet);
  const edited = Object.fromEntries(Object.entries(from).filter(([part]) => part in to));
  return { from: settingsIn(edited), to: settingsIn({ ...to, kubelet }) };
}

/** The settings of `default` after the change, where that edits it too. */
function withEdit(settings: GroupSettings, change: ConfigureNodes): GroupSettings {
  const { from, to } = settingsEdit(change);
  const wanted = { ...settings, ...to };
  return takeParameters(settings, wanted, differingParameters({ ...settings, ...from }, wanted));
}

/** Updates the autoscaler's picture of a new node, and the record of what the group overrides. */
export function keepSettingsTrue(editor: Editor, original: Scope, change: ConfigureNodes): void {
  const [before, after] = [readSettings(original), readSettings(editor)];
  if (needsCapacity(sizeFactsOf(original.group, templateOf(original)), before, after))
    writeNodeTraits(editor, before, after);

  const parent = parentIn(original, editor.snapshot);
  if (!parent) return;
  const editsParent = change.groups.some(({ name }) => name === parent.name);
  const values = editsParent ? withEdit(parent.values, change) : parent.values;
  const overrides = overridesAfter(before, after, { ...parent, values });
  if (!equal(overrides, after.overrides)) SETTINGS.overrides.write(editor, overrides);
}

interface EditedGroup {
  change: ConfigureNodes;
  group: Group;
  draft: Draft;
  /** The groups that the change edits by itself. */
  except: Group[];
}

/** The writes to the groups that inherit from this one. */
export function handDownNodeConfig(
  proposal: Proposal<ConfigureNodes>,
  { group, ...edited }: EditedGroup,
  { changeId, snapshot }: Omit<PlanInput, 'clusterTraits'>,
): Write[] {
  const { objects } = edited.draft;
  const after = readSettings({ group: findGroup(groupsIn(snapshot.ref, objects), group) ?? group, objects });
  const scope = { group, objects: snapshot.objects };
  const edit = settingsEdit(edited.change);
  return handDown(proposal, { ...edited, edit, scope, after }, { changeId, snapshot, clusterTraits: {} });
}
