import { count, nameList, plural } from '@/lib/base/text';
import type { OperationKinds } from '@/lib/features/operations/kinds';
import type { Wording } from '@/lib/plan/kinds';
import { namesOf, qualifiedName, type Subject } from '@/lib/plan/subject';
import { describeGoal, describeUpgrade } from './progress';

const names = (subjects: Subject[]): string => nameList(namesOf(subjects));
const clusters = (subjects: Subject[]): string => nameList(subjects.map(qualifiedName));
const is = ({ length }: unknown[]): string => plural(length, 'is', 'are');

const NO_MATCH = {
  group: (name: string) => `None of the chosen clusters has a group ${name}. Check the name.`,
  image: (name: string) => `No group of the chosen clusters has the image ${name}. Check the name.`,
  canary: (name: string) =>
    `The canary ${name} is not among the chosen clusters. Choose it, or name another.`,
};

export const OPERATION_WORDING: Wording<OperationKinds> = {
  findings: {
    'left-out/owned': ({ owner }, groups) =>
      `${names(groups)} is left out, because ${owner.tool} manages it through ${owner.name} and would undo the change. Nodedeck cannot propose it in Git.`,
    'left-out/newer': ({ version }) =>
      `It is left out, because its control plane already runs ${version}, which is newer.`,
    skew: ({ controlPlane, versions }, groups) =>
      `The control plane runs ${controlPlane}, while ${names(groups)} ${is(groups)} still on ${nameList(versions)}.`,
    'invalid/too-far': ({ from, to }) =>
      `It runs ${from}, and ${to} is too far from that. Check the version.`,
    'invalid/no-match': ({ what, name }) => NO_MATCH[what](name),
    'invalid/too-many-steps': ({ steps, most }) =>
      `This takes ${steps} steps, and an operation can have ${most} at most. Choose fewer clusters.`,
    'image/unseen': ({ images }) =>
      `Nodedeck has not seen ${nameList(images)} in any machine template or catalogue. Check that ${plural(images.length, 'this image exists', 'these images exist')}, or new machines will not start.`,
    'image/kept': ({ images }) =>
      `The version changes, but ${nameList(images)} ${plural(images.length, 'stays', 'stay')}. That works only with an image that installs Kubernetes when it starts, or that has the new version.`,
    'nothing-to-do': (_, subjects) => `There is nothing to do in ${clusters(subjects)}.`,
    'idle-canaries': (_, subjects) =>
      `There is nothing to do in ${clusters(subjects)}, so the change is not tried there first. Choose another canary.`,
    'not-possible/move': (_, groups) =>
      `Only a MachineDeployment can be moved, and ${names(groups)} is none.`,
    'no-way-back': (_, groups) =>
      `${names(groups)} ${plural(groups.length, 'keeps its', 'keep their')} version and image. Kubernetes cannot go back to an earlier minor version, and a ClusterClass cannot go back to any earlier version.`,
    'window-after-term': ({ opensAt }) =>
      `The window opens at ${opensAt}, after this approval has ended. The operation will halt and ask for a new one.`,
    'operations-unknown': ({ namespace, message }) =>
      `Nodedeck cannot use the namespace ${namespace}, where it keeps operations. Grant the rights, or name another with --state-namespace. ${message}`,
    'in-operation/taken': ({ id, goal }, groups) =>
      `${names(groups)} ${is(groups)} in the operation ${id} (${describeGoal(goal)}). Wait for its end, or cancel it.`,
    'in-operation/unverified': ({ id }, groups) =>
      `${names(groups)} ${is(groups)} named in the operation ${id}, which this console cannot verify. Make sure that no other console is running it.`,
    'in-operation/edit': ({ id, goal }, groups) =>
      `${names(groups)} ${is(groups)} in the operation ${id} (${describeGoal(goal)}). A change by hand can halt it, and a later step can undo the change.`,
    'not-possible/control-plane-first': ({ version }, groups) =>
      `${names(groups)} follows the version of its Cluster, which is not ${version}. Upgrade the control plane first.`,
    'not-possible/no-image-field': (_, groups) =>
      `Nodedeck cannot tell where the image of ${names(groups)} is set. Change it under Group Configuration.`,
    'removed-apis': ({ version }, apis) =>
      `Kubernetes ${version} no longer serves ${nameList(namesOf(apis), 20)}, and clients of this cluster still ask for ${plural(apis.length, 'it', 'them')}. The API server's audit log names those clients.`,
    'removed-apis/none': ({ version }) =>
      `The API server that answered has had no request, since it started, for an API that ${version} removes.`,
    'removed-apis/unknown': ({ version, message }) =>
      `It was not checked whether clients still use an API that ${version} removes, because the API server's metrics cannot be read. ${message}`,
    'control-plane-healthy': ({ members }) =>
      `The control plane is healthy, with ${count(members, 'member')}.`,
    'unsized-nodes': (_, groups) =>
      `The size of the nodes of ${names(groups)} is not known, so it was not checked whether the pods will fit there.`,
  },
  consents: {
    'image-version': ({ image, imageVersion, version }) =>
      `I accept that ${image} is named for Kubernetes v${imageVersion}, and will run ${version}.`,
  },
  actions: {
    'upgrade-group': (target, groups) => ({
      title: describeUpgrade(names(groups), target),
      accepted: `Replacing the machines of ${names(groups)}`,
    }),
  },
};
