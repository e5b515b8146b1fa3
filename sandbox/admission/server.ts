import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { clusterWebhook } from '@/sandbox/admission/cluster';
import { controlPlaneScaleWebhook, controlPlaneWebhook } from '@/sandbox/admission/control-plane';
import { healthCheckWebhook } from '@/sandbox/admission/health-check';
import { machineDeploymentWebhook, machinePoolWebhook } from '@/sandbox/admission/machine-deployment';
import { machineTemplateWebhook } from '@/sandbox/admission/machine-template';
import { type AdmissionRequest, mutate, validate } from '@/sandbox/admission/review';
import type { Webhook } from '@/sandbox/admission/rules';
import type { World } from '@/sandbox/api/world';
import { GROUPS } from '@/sandbox/crds/define';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { loopbackUrl } from '@/sandbox/host/flags';
import { listen } from '@/sandbox/host/ports';
import { base64 } from '@/sandbox/kube/kubeconfig';
import type { KubeObject } from '@/sandbox/kube/object';
import { messageOf } from '@/sandbox/log';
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

const ROUTES = [
  route('cluster', GROUPS.core, clusterWebhook),
  route('machinedeployment', GROUPS.core, machineDeploymentWebhook),
  route('machinepool', GROUPS.core, machinePoolWebhook),
  route('machinehealthcheck', GROUPS.core, healthCheckWebhook),
  route('kubeadmcontrolplane', GROUPS.controlPlane, controlPlaneWebhook),
  route('scale', GROUPS.controlPlane, controlPlaneScaleWebhook, { resource: 'kubeadmcontrolplanes/scale' }),
  route('machinetemplate', GROUPS.infrastructure, machineTemplateWebhook, {
    resource: '*',
    onlyIf: "request.kind.kind.endsWith('MachineTemplate')",
  }),
];

const PHASES = {
  default: { kind: 'MutatingWebhookConfiguration', review: mutate },
  validation: { kind: 'ValidatingWebhookConfiguration', review: validate },
};

/** Serves Cluster API's and the providers' admission rules, and resolves once the API server asks for them. */
export async function serveAdmission(world: World, plane: ControlPlane): Promise<void> {
  const asked = new Set<string>();

  function answer(path: string, request: AdmissionRequest): object {
    const [, phase = '', index] = path.split(/[/?]/);
    const { webhook } = ROUTES[Number(index)] as Route;
    asked.add(phase);
    const response = {
      uid: request.uid,
      ...PHASES[phase as keyof typeof PHASES].review(webhook, request, world),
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
    const webhooks = ROUTES.flatMap((each, index) =>
      phase === 'default' && !each.webhook.setDefaults
        ? []
        : registration(each, phase, {
            url: `${url}/${phase}/${index}`,
            caBundle: base64(plane.authority.cert),
          }),
    );
    const metadata = { name: 'cluster-api' };
    await plane.client.create({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata, webhooks });
  }

  const apiVersion = `${GROUPS.core}/${world.apiVersion}`;
  const probe = { apiVersion, kind: 'MachineHealthCheck', metadata: { name: 'probe' } };
  const spec = { clusterName: 'probe', selector: { matchLabels: { probe: '' } } };
  await waitFor('the admission webhooks', async () => {
    const path = `/apis/${apiVersion}/namespaces/kube-system/machinehealthchecks?dryRun=All`;
    await plane.client.request('POST', path, { ...probe, spec });
    return asked.size === Object.keys(PHASES).length;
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
