/** The query that answers each route. The compiler demands one for every entry of the table. */
import type { AnswerOf, QueryOf } from '@/lib/api/route';
import type { ClusterRoutes, RootRoutes } from '@/lib/api/routes';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Session } from '@/server/fleet/session';
import { listActivity } from '@/server/queries/activity/activity';
import { listEvents } from '@/server/queries/activity/events';
import { listResilience, listSavings } from '@/server/queries/capacity/resilience';
import { listUsage } from '@/server/queries/capacity/usage';
import { listGroupWorkloads } from '@/server/queries/capacity/workloads';
import { listClusters } from '@/server/queries/clusters/clusters';
import { describeConsole } from '@/server/queries/clusters/console';
import { listPlaces } from '@/server/queries/clusters/places';
import { readRights } from '@/server/queries/clusters/rights';
import { listDiagnoses } from '@/server/queries/diagnosis/diagnoses';
import { listPodDiagnoses } from '@/server/queries/diagnosis/pod';
import { listClusterProposals } from '@/server/queries/git/proposals';
import { readGroupForm, readNewGroupForm } from '@/server/queries/groups/form';
import { listFleetGroups } from '@/server/queries/groups/fleet';
import { listGroups } from '@/server/queries/groups/groups';
import { listHistory } from '@/server/queries/history/history';
import {
  describeOperator,
  diffPool,
  listKubeletConfigs,
  listMachineConfigs,
  showMachineConfig,
} from '@/server/queries/node-config/machine-configs';
import { listPoolNodes, listPools, readNodeConfigForm } from '@/server/queries/node-config/pools';
import { listCapacity } from '@/server/queries/nodes/capacity';
import { readMachineConditions, readNode, readNodeUsage, readNodeYaml } from '@/server/queries/nodes/node';
import { listNodes } from '@/server/queries/nodes/nodes';
import { listUnidentified } from '@/server/queries/nodes/unidentified';
import { listNodeVolumes } from '@/server/queries/nodes/volumes';
import { listOperations, showOperation } from '@/server/queries/operations/operations';
import { listNodeLabels, listPins, readTerms } from '@/server/queries/placement/editor';
import { listNamespaces, listWorkloads } from '@/server/queries/placement/placement';
import { showPodCause } from '@/server/queries/pods/cause';
import { listPodChoices, listPods, summarisePods } from '@/server/queries/pods/pods';
import { rankForPod, rankForSpec, rankForWorkload } from '@/server/queries/ranking/ranking';
import { listKinds, listResources, showResource } from '@/server/queries/resources/resources';
import { listRollouts, readFreeze } from '@/server/queries/rollouts/rollouts';
import { listTemplates, showTemplate } from '@/server/queries/templates/templates';
import { listTimeline } from '@/server/queries/timeline/timeline';
import { listImages } from '@/server/readers/images';
import { prepareForReview } from '@/server/readers/review-preparation';

type RootHandlers = {
  [Path in keyof RootRoutes]: (
    session: Session,
    query: QueryOf<RootRoutes[Path]>,
  ) => Promise<AnswerOf<RootRoutes[Path]>>;
};

type ClusterHandlers = {
  [Path in keyof ClusterRoutes]: (
    session: Session,
    cluster: ClusterRef,
    query: QueryOf<ClusterRoutes[Path]>,
  ) => Promise<AnswerOf<ClusterRoutes[Path]>>;
};

export const ROOT_HANDLERS: RootHandlers = {
  clusters: listClusters,
  console: describeConsole,
  groups: listFleetGroups,
  operations: listOperations,
  'operations/:id': showOperation,
  places: listPlaces,
};

export const CLUSTER_HANDLERS: ClusterHandlers = {
  activity: listActivity,
  capacity: listCapacity,
  diagnoses: listDiagnoses,
  events: listEvents,
  fit: rankForSpec,
  freeze: readFreeze,
  groups: listGroups,
  async 'groups/:group'(session, cluster, query) {
    const form = await readGroupForm(session, cluster, query);
    prepareForReview(session, cluster);
    return form;
  },
  'groups/:group/history': listHistory,
  'groups/:group/timeline': listTimeline,
  'groups/:group/workloads': listGroupWorkloads,
  images: listImages,
  'kubelet-configs': listKubeletConfigs,
  'machine-config-operator': describeOperator,
  'machine-configs': listMachineConfigs,
  'machine-configs/:name': showMachineConfig,
  'machines/:machine/conditions': readMachineConditions,
  'new-group': readNewGroupForm,
  'node-labels': listNodeLabels,
  nodes: listNodes,
  'nodes/:node': readNode,
  'nodes/:node/usage': readNodeUsage,
  'nodes/:node/volumes': listNodeVolumes,
  'nodes/:node/yaml': readNodeYaml,
  placement: listNamespaces,
  'placement/:namespace': listWorkloads,
  'placement/:namespace/terms': readTerms,
  'placement-pins': listPins,
  'pod-choices': listPodChoices,
  'pod-summary': summarisePods,
  pods: listPods,
  'pods/:namespace/:pod': showPodCause,
  'pods/:namespace/:pod/diagnoses': listPodDiagnoses,
  'pods/:namespace/:pod/fit': rankForPod,
  pools: listPools,
  'pools/:pool/diff': diffPool,
  'pools/:pool/form': readNodeConfigForm,
  'pools/:pool/nodes': listPoolNodes,
  proposals: listClusterProposals,
  resilience: listResilience,
  resources: listKinds,
  'resources/:kind': listResources,
  'resources/:kind/:name': showResource,
  rights: readRights,
  rollouts: listRollouts,
  savings: listSavings,
  templates: listTemplates,
  'templates/:kind/:template': showTemplate,
  unidentified: listUnidentified,
  usage: listUsage,
  'workloads/:namespace/:kind/:name/fit': rankForWorkload,
};
