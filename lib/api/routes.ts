/** Every JSON route. The browser imports only the types, so that no schema reaches its bundle. */
import type { Rights } from '@/lib/capi/rights';
import { diagnosisQuerySchema } from '@/lib/diagnosis/queries';
import type { ActivityListing } from '@/lib/features/activity/activity-row';
import { activityQuerySchema, eventQuerySchema } from '@/lib/features/activity/queries';
import { resilienceQuerySchema } from '@/lib/features/capacity/queries';
import type { GroupWorkload, ResilienceListing, SavingRow, UsageRow } from '@/lib/features/capacity/view';
import type { ClusterRow } from '@/lib/features/clusters/cluster-row';
import type { ConsoleInfo } from '@/lib/features/clusters/console';
import type { Place } from '@/lib/features/clusters/place';
import { clusterQuerySchema, placeQuerySchema, rightsQuerySchema } from '@/lib/features/clusters/queries';
import type { DiagnosisListing, DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import type { ProposalRow } from '@/lib/features/git/view';
import type { GroupForm, ImageList, NewGroupForm } from '@/lib/features/groups/form-view';
import type { GroupListing } from '@/lib/features/groups/group-row';
import type { FleetGroupRow } from '@/lib/features/groups/fleet-row';
import { fleetGroupQuerySchema, groupFormQuerySchema } from '@/lib/features/groups/queries';
import { groupOriginSchema } from '@/lib/features/groups/schemas';
import type { HistoryListing } from '@/lib/features/history/history-view';
import { historyQuerySchema } from '@/lib/features/history/queries';
import type { KubeletConfigRow, NodeConfigForm, OperatorPart } from '@/lib/features/node-config/form-view';
import type {
  MachineConfigDetail,
  MachineConfigRow,
} from '@/lib/features/node-config/openshift/machine-config';
import type { PoolListing, PoolNode } from '@/lib/features/node-config/pool-row';
import { machineConfigIdSchema, poolQuerySchema } from '@/lib/features/node-config/queries';
import type { GroupCapacity } from '@/lib/features/nodes/capacity';
import type { MachineConditions, NodeDetail, NodeUsage } from '@/lib/features/nodes/detail';
import type { NodeItem, NodeListing } from '@/lib/features/nodes/node-row';
import {
  nodeQuerySchema,
  nodeVolumesQuerySchema,
  oneMachineSchema,
  oneNodeSchema,
} from '@/lib/features/nodes/queries';
import type { VolumeRow } from '@/lib/features/nodes/volume-row';
import { oneOperationSchema, operationQuerySchema } from '@/lib/features/operations/queries';
import type { OperationDetail, OperationView } from '@/lib/features/operations/view';
import type { Pin } from '@/lib/features/placement/pin';
import {
  nodeLabelsQuerySchema,
  termsQuerySchema,
  workloadQuerySchema,
} from '@/lib/features/placement/queries';
import type { NamespaceRow, NodeLabels, Terms, WorkloadListing } from '@/lib/features/placement/view';
import type { PodCause } from '@/lib/features/pods/cause';
import type { PodChoice, PodRow, PodSummary } from '@/lib/features/pods/pod-row';
import {
  onePodListQuerySchema,
  podChoiceQuerySchema,
  podIdSchema,
  podQuerySchema,
} from '@/lib/features/pods/queries';
import { specFitQuerySchema, workloadFitQuerySchema } from '@/lib/features/ranking/queries';
import type { Ranking } from '@/lib/features/ranking/rank';
import { resourceIdSchema, resourceQuerySchema } from '@/lib/features/resources/queries';
import type { KindRow, ResourceDocument, ResourceRow } from '@/lib/features/resources/resource-row';
import type { Freeze, RolloutRow } from '@/lib/features/rollouts/rollout-row';
import { imageQuerySchema, templateIdSchema, templateQuerySchema } from '@/lib/features/templates/queries';
import type { TemplateRow, TemplateText } from '@/lib/features/templates/template-row';
import type { TimelineListing } from '@/lib/features/timeline/view';
import type { KubeEvent } from '@/lib/kube/event';
import { listQuerySchema, type Listing } from '@/lib/kube/listing';
import { noParameters, route, routeTable } from './route';

/** Below `/api/`. */
export const ROOT_ROUTES = routeTable({
  clusters: route(clusterQuerySchema).answers<Listing<ClusterRow>>(),
  console: route(noParameters).answers<ConsoleInfo>(),
  groups: route(fleetGroupQuerySchema).answers<Listing<FleetGroupRow>>(),
  operations: route(operationQuerySchema).answers<Listing<OperationView>>(),
  'operations/:id': route(oneOperationSchema).answers<OperationDetail>(),
  places: route(placeQuerySchema).answers<Listing<Place>>(),
});

/** Below `/api/clusters/NAMESPACE/NAME/`. */
export const CLUSTER_ROUTES = routeTable({
  activity: route(activityQuerySchema).answers<ActivityListing>(),
  capacity: route(listQuerySchema).answers<Listing<GroupCapacity>>(),
  diagnoses: route(diagnosisQuerySchema).answers<DiagnosisListing>(),
  events: route(eventQuerySchema).answers<Listing<KubeEvent>>(),
  fit: route(specFitQuerySchema).answers<Ranking>(),
  freeze: route(noParameters).answers<Freeze>(),
  groups: route(listQuerySchema).answers<GroupListing>(),
  'groups/:group': route(groupFormQuerySchema).answers<GroupForm>(),
  'groups/:group/history': route(historyQuerySchema).answers<HistoryListing>(),
  'groups/:group/timeline': route(historyQuerySchema).answers<TimelineListing>(),
  'groups/:group/workloads': route(historyQuerySchema).answers<Listing<GroupWorkload>>(),
  images: route(imageQuerySchema).answers<ImageList>(),
  'kubelet-configs': route(listQuerySchema).answers<Listing<KubeletConfigRow>>(),
  'machine-config-operator': route(listQuerySchema).answers<{ parts: OperatorPart[] }>(),
  'machine-configs': route(listQuerySchema).answers<Listing<MachineConfigRow>>(),
  'machine-configs/:name': route(machineConfigIdSchema).answers<MachineConfigDetail>(),
  'machines/:machine/conditions': route(oneMachineSchema).answers<MachineConditions>(),
  'new-group': route(groupOriginSchema).answers<NewGroupForm>(),
  'node-labels': route(nodeLabelsQuerySchema).answers<NodeLabels>(),
  nodes: route(nodeQuerySchema).answers<NodeListing>(),
  'nodes/:node': route(oneNodeSchema).answers<NodeDetail>(),
  'nodes/:node/usage': route(oneNodeSchema).answers<NodeUsage>(),
  'nodes/:node/volumes': route(nodeVolumesQuerySchema).answers<Listing<VolumeRow>>(),
  'nodes/:node/yaml': route(oneNodeSchema).answers<{ yaml: string }>(),
  placement: route(listQuerySchema).answers<Listing<NamespaceRow>>(),
  'placement/:namespace': route(workloadQuerySchema).answers<WorkloadListing>(),
  'placement/:namespace/terms': route(termsQuerySchema).answers<Terms>(),
  'placement-pins': route(listQuerySchema).answers<Listing<Pin>>(),
  'pod-choices': route(podChoiceQuerySchema).answers<Listing<PodChoice>>(),
  'pod-summary': route(noParameters).answers<PodSummary>(),
  pods: route(podQuerySchema).answers<Listing<PodRow>>(),
  'pods/:namespace/:pod': route(podIdSchema).answers<PodCause>(),
  'pods/:namespace/:pod/diagnoses': route(onePodListQuerySchema).answers<Listing<DiagnosisView>>(),
  'pods/:namespace/:pod/fit': route(onePodListQuerySchema).answers<Ranking>(),
  pools: route(listQuerySchema).answers<PoolListing>(),
  'pools/:pool/diff': route(poolQuerySchema).answers<{ diff: string }>(),
  'pools/:pool/form': route(poolQuerySchema).answers<NodeConfigForm>(),
  'pools/:pool/nodes': route(poolQuerySchema).answers<Listing<PoolNode>>(),
  proposals: route(listQuerySchema).answers<Listing<ProposalRow>>(),
  resilience: route(resilienceQuerySchema).answers<ResilienceListing>(),
  resources: route(listQuerySchema).answers<Listing<KindRow>>(),
  'resources/:kind': route(resourceQuerySchema).answers<Listing<ResourceRow>>(),
  'resources/:kind/:name': route(resourceIdSchema).answers<ResourceDocument>(),
  rights: route(rightsQuerySchema).answers<Rights>(),
  rollouts: route(listQuerySchema).answers<Listing<RolloutRow>>(),
  savings: route(listQuerySchema).answers<Listing<SavingRow>>(),
  templates: route(templateQuerySchema).answers<Listing<TemplateRow>>(),
  'templates/:kind/:template': route(templateIdSchema).answers<TemplateText>(),
  unidentified: route(listQuerySchema).answers<Listing<NodeItem>>(),
  usage: route(listQuerySchema).answers<Listing<UsageRow>>(),
  'workloads/:namespace/:kind/:name/fit': route(workloadFitQuerySchema).answers<Ranking>(),
});

export type RootRoutes = typeof ROOT_ROUTES;
export type ClusterRoutes = typeof CLUSTER_ROUTES;
