import { LABEL } from '@/lib/capi/api';
import { shownUsersOf, usersOf, type Referrer } from '@/lib/capi/template-use';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { describeSize, providerName, summariseTemplate } from '@/lib/providers';
import { nameList } from '@/lib/base/text';
import { describeTemplateUser } from '@/lib/capi/wording';

export interface TemplateRow {
  name: string;
  apiGroup: string;
  kind: string;
  provider: string;
  size: string | null;
  image: string | null;
  createdAt: string | null;
  /** Such as "MachineDeployment default". */
  usedBy: string[];
  deletable: boolean;
  /** Why not. */
  keptBecause: string | null;
}

/** A template is the cluster's when the cluster uses or marks it, or when no other cluster does. */
export function belongsToCluster(template: KubeObject, cluster: string, referrers: Referrer[]): boolean {
  const { labels, ownerReferences = [] } = template.metadata;
  const claims = [
    labels?.[LABEL.cluster],
    ...ownerReferences.map(({ kind, name }) => (kind === 'Cluster' ? name : undefined)),
    ...usersOf(refOf(template), referrers).map((user) => user.cluster),
  ].filter(Boolean);
  return claims.length === 0 || claims.includes(cluster);
}

/** `whyIncomplete` says why `referrers` may be incomplete. */
export function toTemplateRow(
  template: KubeObject,
  referrers: Referrer[],
  whyIncomplete: string | undefined,
): TemplateRow {
  const ref = refOf(template);
  const summary = summariseTemplate(template);
  const usedBy = shownUsersOf(ref, referrers).map(describeTemplateUser);
  const keptBecause =
    usedBy.length > 0
      ? `In use by ${nameList(usedBy)}.`
      : whyIncomplete && `Cannot tell whether it is in use. ${whyIncomplete}`;
  return {
    name: ref.name,
    apiGroup: ref.group,
    kind: ref.kind,
    provider: providerName(ref.kind),
    size: describeSize(summary) ?? null,
    image: summary.image ?? null,
    createdAt: template.metadata.creationTimestamp ?? null,
    usedBy,
    deletable: !keptBecause,
    keptBecause: keptBecause ?? null,
  };
}

/** A template as YAML: whole, and without the metadata that would clutter a comparison. */
export interface TemplateText {
  yaml: string;
  spec: string;
}
