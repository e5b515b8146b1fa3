/** A case's part of the ClusterClass that all cases share: a variable, a worker class for each group, and patches. */
import { GROUPS } from '@/sandbox/crds/define';
import * as s from '@/sandbox/crds/schema';
import type { Case } from '@/bench/foresight/cases/case';

export const variableOf = (caseName: string): string => caseName.replace('-', '');

const roleOf = (caseName: string, index: number): string => `(index .${variableOf(caseName)}.roles ${index})`;

export const memoryTemplate = (caseName: string, role: number, factor: number): string =>
  `{{ mul ${roleOf(caseName, role)}.memory ${factor} }}`;

const TEMPLATES = {
  infrastructure: { apiVersion: `${GROUPS.infrastructure}/v1beta2`, kind: 'VSphereMachineTemplate' },
  bootstrap: { apiVersion: `${GROUPS.bootstrap}/v1beta2`, kind: 'KubeadmConfigTemplate' },
};

const ROLE = s.object('The machines of one group.', {
  cpus: { type: 'integer' },
  memory: { type: 'integer' },
  tuned: { type: 'boolean', default: false },
});

const SCHEMA = s.object('The shapes of machines.', {
  roles: s.list('One for each group.', ROLE),
  disk: { type: 'integer' },
});

function patchesFor(caseName: string, group: string, index: number): object[] {
  const variable = variableOf(caseName);
  const definition = (template: object, jsonPatches: [field: string, value: object][]): object => ({
    selector: { ...template, matchResources: { machineDeploymentClass: { names: [group] } } },
    jsonPatches: jsonPatches.map(([field, value]) => ({
      op: 'add',
      path: `/spec/template/spec/${field}`,
      ...value,
    })),
  });
  const disk = `{{ if eq .builtin.machineDeployment.topologyName "${caseName}" }}{{ .${variable}.disk }}{{ else }}60{{ end }}`;
  return [
    {
      name: `${group}-size`,
      definitions: [
        definition(TEMPLATES.infrastructure, [
          ['numCPUs', { valueFrom: { variable: `${variable}.roles[${index}].cpus` } }],
          ['memoryMiB', { valueFrom: { template: memoryTemplate(caseName, index, 1024) } }],
        ]),
      ],
    },
    {
      name: `${group}-disk`,
      enabledIf: `{{ gt (int .${variable}.disk) 40 }}`,
      definitions: [definition(TEMPLATES.infrastructure, [['diskGiB', { valueFrom: { template: disk } }]])],
    },
    {
      name: `${group}-tuning`,
      enabledIf: `{{ ${roleOf(caseName, index)}.tuned }}`,
      definitions: [
        definition(TEMPLATES.bootstrap, [['preKubeadmCommands', { value: ['tuned-adm profile database'] }]]),
      ],
    },
  ];
}

/** What to append to each list of the class, by its path. */
export const classPartsOf = ({ name, groups }: Case): Record<string, object[]> => ({
  '/spec/variables': [{ name: variableOf(name), required: false, schema: { openAPIV3Schema: SCHEMA } }],
  '/spec/workers/machineDeployments': groups.map((group) => ({
    class: group.name,
    infrastructure: { templateRef: { ...TEMPLATES.infrastructure, name: group.name } },
    bootstrap: { templateRef: { ...TEMPLATES.bootstrap, name: group.name } },
  })),
  '/spec/patches': groups.flatMap((group, index) => patchesFor(name, group.name, index)),
});

export function variableValueOf({ name, groups: [{ cpus }] }: Case): object {
  const role = { cpus, memory: 8 };
  return { name: variableOf(name), value: { roles: [role, role, role], disk: 30 } };
}
