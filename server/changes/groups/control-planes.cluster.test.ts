// No controller of another control plane runs here, so these check what is reviewed and stored.
import { expect, test } from 'vitest';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as s from '@/sandbox/crds/schema';
import { VERSION } from '@/sandbox/seed/templates';
import type { Stored } from '@/testing/admin-client';
import { messages, openConsole } from '@/testing/console';
import { VSPHERE_SPEC } from '@/testing/groups';
import { scratchObject } from '@/testing/resources';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';

const CORE = `${GROUPS.core}/v1beta2`;
const TEMPLATE = { apiVersion: `${GROUPS.infrastructure}/v1beta2`, kind: 'VSphereMachineTemplate' };
const text = s.text('Text.');
const count = { type: 'integer' as const };

const planeCrd = (kind: string, fields: Record<string, s.Schema>) =>
  defineCrd({
    group: GROUPS.controlPlane,
    kind,
    version: 'v1beta1',
    spec: s.object('A control plane.', fields),
  });

/** A paused Cluster would hold every change, and one without infrastructure is left alone by the controllers. */
async function clusterWith(crds: ReturnType<typeof planeCrd>[], specOf: (template: string) => object) {
  const sandbox = await sharedSandbox();
  await sandbox.installCrd(...crds);
  const [{ spec: crd }] = crds;
  const name = unique('plane');
  const metadata = { name, labels: { 'cluster.x-k8s.io/cluster-name': name } };
  const plane = { apiVersion: `${crd.group}/${crd.versions[0].name}`, kind: crd.names.kind };
  const controlPlaneRef = { apiGroup: crd.group, kind: plane.kind, name };
  const objects: Stored[] = [
    { ...TEMPLATE, metadata, spec: { template: { spec: VSPHERE_SPEC } } },
    { ...plane, metadata, spec: specOf(name) },
    { apiVersion: CORE, kind: 'Cluster', metadata: { name }, spec: { controlPlaneRef } },
  ];
  for (const object of objects) await scratchObject(sandbox, object);
  const deck = openConsole(sandbox, { cluster: { namespace: sandbox.cluster.namespace, name } });
  const stored = async () => (await sandbox.management.get(plane.apiVersion, plane.kind, name)).spec;
  return { ...deck, name, stored, management: sandbox.management };
}

test.each([
  ...(hasUpstream
    ? [
        {
          provider: 'RKE2',
          crds: upstreamCrds('control-planes/rke2'),
          suffix: '+rke2r1',
          specOf: (name: string) => ({
            rolloutStrategy: { type: 'RollingUpdate' },
            machineTemplate: {
              spec: { infrastructureRef: { apiGroup: GROUPS.infrastructure, kind: TEMPLATE.kind, name } },
            },
          }),
          referenceIn: (spec) => spec.machineTemplate.spec.infrastructureRef,
        },
      ]
    : []),
  {
    provider: 'a provider of the older contract',
    crds: [
      planeCrd('OlderControlPlane', {
        replicas: count,
        version: text,
        machineTemplate: s.openObject('Machines.'),
      }),
    ],
    suffix: '',
    specOf: (name: string) => ({ machineTemplate: { infrastructureRef: { ...TEMPLATE, name } } }),
    referenceIn: (spec) => spec.machineTemplate.infrastructureRef,
  },
])(
  'the control plane of $provider scales by odd counts, upgrades and takes a new template',
  async ({ crds, suffix, specOf, referenceIn }) => {
    const { name, review, configure, stored, management } = await clusterWith(crds, (template) => ({
      replicas: 1,
      version: VERSION + suffix,
      ...specOf(template),
    }));
    expect(messages((await review(name, { replicas: 2 })).blockers)).toMatch(/odd/);

    const version = `v1.34.9${suffix}`;
    await configure(name, ({ template }) => ({
      replicas: 3,
      version,
      template: { ...template, numCPUs: 8 },
    }));
    expect(await stored()).toMatchObject({ replicas: 3, version });
    const made = await management.get(TEMPLATE.apiVersion, TEMPLATE.kind, referenceIn(await stored()).name);
    expect(made.spec.template.spec.numCPUs).toBe(8);
    await management.delete(made.apiVersion, made.kind, made.metadata.name);
  },
);

test('a hosted control plane takes any count, and has no machine template to edit', async () => {
  const crd = planeCrd('HostedControlPlane', { replicas: count, version: text });
  const { name, configure, form, stored } = await clusterWith([crd], () => ({
    replicas: 1,
    version: VERSION,
  }));
  expect((await form(name)).unsupported).toHaveProperty('template');
  const { notes } = await configure(name, { replicas: 2 });
  expect(notes).toMatchObject([{ kind: 'hosted-control-plane' }]);
  expect(await stored()).toEqual({ replicas: 2, version: VERSION });
});
