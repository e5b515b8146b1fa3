import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { clusterWebhook } from '@/sandbox/admission/cluster';
import { controlPlaneScaleWebhook, controlPlaneWebhook } from '@/sandbox/admission/control-plane';
import { healthCheckWebhook } from '@/sandbox/admission/health-check';
import { machineDeploymentWebhook, machinePoolWebhook } from '@/sandbox/admission/machine-deployment';
import { machineTemplateWebhook } from '@/sandbox/admission/machine-template';
import { type AdmissionRequest, mutate, validate } from '@/sandbox/admission/review';
import type { Webhook } from '@/sandbox/admission/rules';
import type { Simulation } from '@/sandbox/api/simulation';
import { GROUPS } from '@/sandbox/crds/define';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { loopbackUrl } from '@/sandbox/host/flags';
import { listen } from '@/sandbox/host/ports';
import { base64 } from '@/sandbox/kube/kubeconfig';
import type { KubeObject } from '@/sandbox/kube/object';
import { messageOf } from '@/sandbox/log';
import { SMALL } from '@/sandbox/seed/shapes';
import { vsphereMachine } from '@/sandbox/seed/templates';
import { waitFor } from '@/sandbox/wait';

interface Route {
  name: string;
  group: string;
  resource: string;
  webhook: Webhook<KubeObject>;
  /** In CEL. */
  onlyIf?: string;
}

const route = (name: string, group: string, webhook: Webhook<never>, more?: Partial<Route>): Route => ({
  name: `${name}.${group}`,
  group,
  resource: `${name}s`,
  webhook,
  ...more,
});

export const PROVIDER_ROUTES = [
  route('machinetemplate', GROUPS.infrastructure, machineTemplateWebhook, {
    resource: '*',
    onlyIf: "request.kind.kind.endsWith('MachineTemplate')",
  }),
];

export const ALL_ROUTES = [
  route('cluster', GROUPS.core, clusterWebhook),
  route('machinedeployment', GROUPS.core, machineDeploymentWebhook),
  route('machinepool', GROUPS.core, machinePoolWebhook),
  route('machinehealthcheck', GROUPS.core, healthCheckWebhook),
  route('kubeadmcontrolplane', GROUPS.controlPlane, controlPlaneWebhook),
  route('scale', GROUPS.controlPlane, controlPlaneScaleWebhook, { resource: 'kubeadmcontrolplanes/scale' }),
  ...PROVIDER_ROUTES,
];

const PHASES = {
  default: { kind: 'MutatingWebhookConfiguration', review: mutate },
  validation: { kind: 'ValidatingWebhookConfiguration', review: validate },
};

/** Serves Cluster API's and the providers' admission rules, and resolves once the API server asks for them. */
export async function serveAdmission(
  simulation: Simulation,
  plane: ControlPlane,
  routes: Route[],
): Promise<void> {
  const unasked = new Set<string>();

  function answer(path: string, request: AdmissionRequest): object {
    const [, phase = '', index] = path.split(/[/?]/);
    const { webhook } = routes[Number(index)] as Route;
    unasked.delete(phase);
    const response = {
      uid: request.uid,
      ...PHASES[phase as keyof typeof PHASES].review(webhook, request, simulation),
    };
    return { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response };
  }

  const server = createServer(plane.serving, async (request, response) => {
    try {
      const review = (await json(request)) as { request: AdmissionRequest };
      const body = JSON.stringify(answer(request.url ?? '', review.request));
      response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    } catch (error) {
      response.writeHead(500).end(messageOf(error));
    }
  });
  // The API server does not retry a review, so an idle connection must never close under it.
  server.keepAliveTimeout = 0;
  const url = loopbackUrl(await listen(server));

  for (const [phase, { kind }] of Object.entries(PHASES)) {
    const webhooks = routes.flatMap((each, index) =>
      phase === 'default' && !each.webhook.setDefaults
        ? []
        : registration(each, phase, {
            url: `${url}/${phase}/${index}`,
            caBundle: base64(plane.authority.cert),
          }),
    );
    if (webhooks.length === 0) continue;
    unasked.add(phase);
    const metadata = { name: 'cluster-api' };
    await plane.client.create({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata, webhooks });
  }

  const probes = [
    { kind: 'MachineHealthCheck', spec: { clusterName: 'probe', selector: { matchLabels: { probe: '' } } } },
    { kind: 'VSphereMachineTemplate', spec: { template: { spec: vsphereMachine(SMALL) } } },
  ].map((probe) =>
    simulation.store.encode({ ...probe, metadata: { name: 'probe', namespace: 'kube-system' } }),
  );
  await waitFor('the admission webhooks', async () => {
    for (const probe of probes) {
      const path = await plane.client.pathOf({ ...probe, namespace: probe.metadata.namespace });
      await plane.client.request('POST', `${path}?dryRun=All`, probe);
    }
    return unasked.size === 0;
  });
}

function registration({ name, group, resource, onlyIf }: Route, phase: string, clientConfig: object): object {
  return {
    name: `${phase}.${name}`,
    clientConfig,
    rules: [
      { apiGroups: [group], apiVersions: ['*'], resources: [resource], operations: ['CREATE', 'UPDATE'] },
    ],
    matchConditions: onlyIf && [{ name: 'applies', expression: onlyIf }],
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    timeoutSeconds: 30,
  };
}
