import { nameList } from '@/lib/base/text';
import type { Wording } from '@/lib/plan/kinds';
import { describeSubjects as objects } from '@/lib/plan/wording';
import type { GitKinds, Reversal } from './kinds';

const SOURCES = {
  helm: 'comes from a Helm chart, and Nodedeck cannot tell which of its values sets a field. Change the values yourself.',
  oci: 'comes from an OCI artifact, which cannot be written to. Change the files that the artifact is built from.',
  bucket: 'comes from a bucket or another source that is not Git. Change the files there.',
  plugin: 'is made by a plugin, and Nodedeck cannot tell what the plugin does with the files.',
  several: 'comes from an Application with several sources, and Nodedeck cannot tell which of them wins.',
};

function moment(reversal: Reversal): string {
  if (reversal.when === 'interval') return `within ${reversal.interval}`;
  return {
    'at-once': 'within seconds',
    'next-sync': 'at the next sync',
    resumed: 'as soon as it is no longer suspended',
    unknown: 'when it next syncs',
  }[reversal.when];
}

export const GIT_WORDING: Wording<GitKinds> = {
  findings: {
    'git/imperative': () =>
      'Git alone cannot make this change, because it acts on machines, nodes or pods, which no repository holds.',
    'git/not-managed': (_, subjects) =>
      `Neither Flux nor Argo CD manages ${objects(subjects)}, so a part of this change has no place in Git.`,
    'git/source-unknown': ({ owner }, subjects) =>
      `Nodedeck cannot read ${owner.name} of ${owner.tool}, or it does not list ${objects(subjects)}. It may be in another cluster, or Nodedeck may lack the right to read it.`,
    'git/source-kind': ({ source }, subjects) => `${objects(subjects)} ${SOURCES[source]}`,
    'git/pinned': ({ revision }, subjects) =>
      `${objects(subjects)} comes from ${revision}, which is not a branch. No merge would reach the cluster.`,
    'git/ignored': (_, subjects) =>
      `An annotation tells Flux not to update ${objects(subjects)}, so a change in Git would have no effect.`,
    'git/no-repository': ({ repository }) =>
      `The files are in ${repository}. Nodedeck can open a pull request there once that repository is named with --git-repository.`,
    'git/several-repositories': () =>
      'The objects of this change come from different repositories or branches, so one pull request cannot hold it.',
    'git/no-right': (_, subjects) =>
      `You may not propose changes to ${objects(subjects)}. That takes the verb "propose", which the role nodedeck-proposer has.`,
    'git/too-large': () =>
      'The repository has too many files for Nodedeck to tell which clusters share them.',
    'git/unreadable': ({ file, line }) => `${file} is not valid YAML in UTF-8, at line ${line}.`,
    'git/not-found': ({ folder }, subjects) =>
      `No file that the folder ${folder} builds has ${objects(subjects)}. It may come from a remote base or a generator.`,
    'git/ambiguous': ({ files }, subjects) =>
      `${objects(subjects)} stands more than once, in ${nameList(files)}.`,
    'git/transformed': ({ file, feature }, subjects) =>
      `${file} uses ${feature}, so Nodedeck cannot be sure what becomes of ${objects(subjects)}.`,
    'git/variable': ({ file, field }, subjects) =>
      `In ${file}, ${field} of ${objects(subjects)} holds a variable. Change the variable where it is set.`,
    'git/shared': ({ file, field }, subjects) =>
      `${objects(subjects)} ${field ? `gets ${field} from` : 'stands in'} ${file}, which other clusters or objects share. An edit there would change them too.${field ? ' Set the field in a patch of this cluster.' : ''}`,
    'git/set-elsewhere': ({ place, field }, subjects) =>
      `${objects(subjects)} gets ${field} from ${place}, which Nodedeck does not edit.`,
    'git/older-api': ({ file, apiVersion, field }) =>
      `${file} is written in ${apiVersion}, and Nodedeck cannot tell where that version keeps ${field}.`,
    'git/no-prune': (_, subjects) =>
      `Pruning is off, so ${objects(subjects)} would stay in the cluster if it were deleted in Git.`,
    'git/uncertain': ({ file }) =>
      `An edit of ${file} would not give exactly this change. The file may use YAML anchors, or patches that depend on each other.`,
    'git/unchanged': () => 'Git already has this change. It reaches the cluster with the next sync.',
    'git/drift': ({ field, inGit = 'not set', inCluster = 'not set' }, subjects) =>
      `Git and the cluster already differ in ${field} of ${objects(subjects)}. In Git it is ${inGit}, and in the cluster it is ${inCluster}.`,
    'git/stays-in-cluster': ({ field }, subjects) =>
      `Git does not set ${field} of ${objects(subjects)}, so the merge may not remove it from the cluster.`,
    'git/template-stays': (_, subjects) =>
      `${objects(subjects)} stays in Git, because a rollout and the way back need it.`,
    'git/written-out': (_, subjects) =>
      `The new file for ${objects(subjects)} has the cluster's values in place of any variables. Check that none of them is a secret.`,
    'git/suspended': () => 'Syncing is suspended or manual, so the merge alone does not change the cluster.',
  },
  consents: {
    gitops: ({ owner, reversal }, subjects) =>
      `I accept that ${owner.tool} will undo this change to ${objects(subjects)} ${moment(reversal)}.`,
  },
};
