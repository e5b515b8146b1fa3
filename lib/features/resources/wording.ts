import { compact } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import type { Wording } from '@/lib/plan/kinds';
import { namesOf, qualifiedName, type Subject } from '@/lib/plan/subject';
import { describeSubjects as named } from '@/lib/plan/wording';
import { describeFailure } from '@/lib/foresight/wording/topology';
import { describeProblem } from './document';
import type { GroupOfOtherCluster, ResourceKinds } from './kinds';

const COPY_THE_TEMPLATE =
  'Create a copy under a new name and point the group at it, as Group Configuration does.';

function wrongCapacity(fault: string): string {
  return `To scale up from zero the autoscaler needs the size of a machine, and the capacity annotations ${fault}. Group Configuration writes them.`;
}

function namesOfAll(subjects: Subject[]): string {
  return nameList(subjects.map(qualifiedName), Infinity);
}

/** "replaces 3 machines of default". */
function describeOtherGroup({
  name,
  added,
  removed,
  replaced,
  outdated,
  inDoubt,
}: GroupOfOtherCluster): string {
  const clauses = compact([
    added > 0 && `adds ${count(added, 'machine')}`,
    removed > 0 && `removes ${count(removed, 'machine')}`,
    replaced > 0 && `${inDoubt ? 'may replace' : 'replaces'} ${count(replaced, 'machine')}`,
    outdated > 0 && `${inDoubt ? 'may outdate' : 'outdates'} ${count(outdated, 'machine')}`,
  ]);
  return clauses.length > 0 ? `${nameList(clauses)} of ${name}` : `changes ${name} in place`;
}

export const RESOURCE_WORDING: Wording<ResourceKinds> = {
  findings: {
    'gone/resource': (_, object) => `${named(object)} does not exist any more.`,
    'gone/replaced-resource': (_, object) =>
      `${named(object)} was replaced since you opened it. Copy your edits, and open it again.`,
    status: () => 'Controllers write the status, so your edits to it are left out.',
    'not-served': ({ apiVersion, servedVersion }, object) => {
      const advice = servedVersion ? `It has ${servedVersion}.` : 'Check the spelling, or install its CRD.';
      return `${named(object)}: the cluster does not serve this kind in ${apiVersion}. ${advice}`;
    },
    'invalid/schema': ({ path, problem }, object) =>
      `${named(object)}, ${describeProblem({ path, message: problem })}`,
    'cluster-missing': ({ cluster }, object) =>
      `${named(object)} names the Cluster ${cluster}, which does not exist, so nothing acts on it.`,
    'shared/object': ({ clusters }, object) =>
      `${named(object)} also concerns ${nameList(clusters)}, which this review does not cover.`,
    'other-cluster': ({ clusters }, object) =>
      `${named(object)} is part of ${nameList(clusters)}. Review it there.`,
    'generated/by-controller': ({ owner }, object) =>
      `${named(object)}: ${named([owner])} makes it, and would undo or replace it. Change the group.`,
    'generated/by-class': (_, object) =>
      `${named(object)}: The ClusterClass generates it, and would undo this. Change the Cluster's spec.topology, or the class.`,
    'generated/metadata': ({ key }, object) =>
      `${named(object)}: A controller maintains it, and may put ${key} back.`,
    'template-in-place/immutable': (_, object) =>
      `${named(object)}: A machine template is immutable, and an edit would reach no node. ${COPY_THE_TEMPLATE}`,
    'template-in-place/no-rollout': (_, object) =>
      `${named(object)}: An edit in place replaces no machine. Only machines that are made later get it. ${COPY_THE_TEMPLATE}`,
    'template-in-place/of-class': (_, object) =>
      `${named(object)}: A ClusterClass uses it. Cluster API does not watch such templates, so it may take 10 minutes to act on this.`,
    'uncounted/machines': (_, object) =>
      `${named(object)}: This may add, remove or replace machines that are not counted here.`,
    'uncounted/repair': (_, object) =>
      `${named(object)}: This marks it for repair: a health check that watches it has it drained and replaced.`,
    finalizer: ({ finalizers }, object) =>
      `${named(object)}: Without the finalizer ${nameList(finalizers)} it can go before its controller has cleaned up, and leave a VM or a volume behind.`,
    owners: (_, object) =>
      `${named(object)}: Its owners change. It is deleted once none of them exists, and no longer goes with one that is removed.`,
    partial: ({ fields }, object) =>
      `${named(object)} is a patch and not a whole object, since it lacks ${nameList(fields)}. It is reviewed as kubectl would merge it. To review what is really applied, pass the folder or the output of kustomize build.`,
    pruned: (_, object) => `${named(object)} is no longer in the files, so pruning deletes it.`,
    'pruned/cluster': (_, object) =>
      `${named(object)} is no longer in the files. Pruning deletes it, with all its machines and their data.`,
    'pruned/in-use': ({ users }, object) =>
      `${named(object)} is no longer in the files, but ${nameList(users)} still needs it for a rollout or a repair. Keep it until its machines are gone.`,

    'shared/class'({ groups, failure }, [cluster]) {
      const changes =
        groups.length > 0
          ? `There this ${nameList(groups.map(describeOtherGroup), Infinity)}. Its pods and volumes were not checked.`
          : '';
      return compact([
        `The cluster ${namesOfAll(compact([cluster]))} uses this ClusterClass too.`,
        failure && describeFailure(failure),
        changes,
      ]).join(' ');
    },
    'shared/class-unaffected': (_, clusters) =>
      `This ClusterClass is also used by ${namesOfAll(clusters)}, where no group changes.`,
    'uncounted/unread-cluster': ({ denial }, cluster) =>
      `The cluster ${namesOfAll(cluster)} uses this ClusterClass too, and may replace its machines. They could not be counted: ${denial}`,
    'uncounted/class-users': ({ namespaces }, classes) =>
      `${named(classes)}: Only the clusters in ${nameList(namespaces)} could be listed. Clusters in other namespaces may use it too, and replace their machines.`,

    'deletes-group': (_, group) => `This deletes the group ${nameList(namesOf(group))}.`,
    'fewer-than-two': ({ min }) =>
      `The autoscaler may shrink it to ${min}, so one failure can leave no node.`,
    'capacity/stale-annotations': () => wrongCapacity('give another'),
    'capacity/missing-annotations': () => wrongCapacity('are missing'),

    'missing-template/reference': (_, template) =>
      `The ${named(template)} does not exist. Check the name, or create it first.`,
    'unread-template': ({ denial }, template) => `The ${named(template)} could not be checked. ${denial}`,
  },
  consents: {
    'fewer-than-two': () => 'Allow fewer than 2',
    'shared/class': (_, clusters) =>
      `I accept that this also changes ${namesOfAll(clusters)}, where pods and volumes were not checked.`,
    'uncounted/class-users': () => 'I accept that clusters which I cannot see may replace their machines.',
    'uncounted/machines': (_, object) =>
      `I accept that the edit of ${named(object)} may add, remove or replace machines.`,
    'uncounted/repair': (_, object) => `I accept that ${named(object)} may be drained and replaced.`,
    finalizer: (_, object) =>
      `I accept that ${named(object)} may be deleted before its controller has cleaned up.`,
    owners: (_, object) =>
      `I accept that ${named(object)} may be deleted, or left behind, because its owners change.`,
  },
  actions: {
    'edit-resource': (_, object) => ({ title: `Edit ${named(object)}`, accepted: `Saved ${named(object)}` }),
    'preview-manifests': (_, objects) => {
      const what = objects.length === 1 ? named(objects) : count(objects.length, 'object');
      return { title: `Apply ${what}`, accepted: `Applied ${what}` };
    },
  },
};
