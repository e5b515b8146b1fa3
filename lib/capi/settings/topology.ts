/** What a ClusterClass cluster sets differently: variables instead of templates, and one version for all. */
import { dequal as equal } from 'dequal';
import { uniqBy } from 'es-toolkit';
import { classRefOf, findObject } from '@/lib/capi/api';
import { isTopology, type Group } from '@/lib/capi/group';
import { isUpgradeHeld, objectVersionOf } from '@/lib/capi/upgrade-holds';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, listAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { missingFromSchema } from './home';
import { plainVersion } from './plain';
import { notOffered, type Editor, type Scope, type Setting } from './setting';
import { whyMissing } from './template';

export const CLUSTER_VARIABLES: Path = ['spec', 'topology', 'variables'];
export const OVERRIDES: Path = ['variables', 'overrides'];
const VERSION: Path = ['spec', 'topology', 'version'];

export interface Variable {
  name: string;
  required: boolean;
  schema: Schema;
}

export function clusterClassOf({ group, objects }: Scope): KubeObject | undefined {
  return findObject(objects, classRefOf(group.cluster));
}

/** Whether a definition of a patch is for this group's templates, of whichever kind. */
export function patchReaches(group: Group, definition: unknown): boolean {
  const match = valueAt(definition, ['selector', 'matchResources']);
  if (group.role === 'control-plane') return valueAt(match, ['controlPlane']) === true;
  const className = stringAt(group.home.classPart, ['class']) ?? '';
  const patterns = listAt(match, [
    group.role === 'pool' ? 'machinePoolClass' : 'machineDeploymentClass',
    'names',
  ]);
  return patterns.map(String).some((pattern) => {
    if (pattern.startsWith('*')) return className.endsWith(pattern.slice(1));
    return pattern.endsWith('*') ? className.startsWith(pattern.slice(0, -1)) : pattern === className;
  });
}

/** Whether some patch to this group's templates reads the variable. An external patch may read any. */
function shapesGroup(scope: Scope, name: string): boolean {
  const mention = new RegExp(`(^|[."])${name.replace(/\W/g, '\\$&')}(?![\\w-])`);
  return listAt(clusterClassOf(scope), ['spec', 'patches']).some((patch) => {
    if (valueAt(patch, ['external'])) return true;
    const definitions = listAt(patch, ['definitions']).filter((definition) =>
      patchReaches(scope.group, definition),
    );
    const sources = definitions
      .flatMap((definition) => listAt(definition, ['jsonPatches']))
      .flatMap((operation) => Object.values(fieldsAt(operation, ['valueFrom']) ?? {}));
    return (
      definitions.length > 0 &&
      [...sources, stringAt(patch, ['enabledIf'])].some((source) => mention.test(String(source)))
    );
  });
}

/** The variables that a class defines, and those that its extensions have told it of. */
export function variablesOf(clusterClass: KubeObject | undefined): Variable[] {
  const discovered = listAt(clusterClass, ['status', 'variables']).map((variable) => ({
    ...fieldsAt(variable, ['definitions', 0]),
    name: stringAt(variable, ['name']),
  }));
  const definitions = [...listAt(clusterClass, ['spec', 'variables']), ...discovered].map(
    (variable): Variable => ({
      name: stringAt(variable, ['name']) ?? '',
      required: valueAt(variable, ['required']) === true,
      schema: fieldsAt(variable, ['schema', 'openAPIV3Schema']) ?? {},
    }),
  );
  return uniqBy(definitions, ({ name }) => name);
}

/** The class's variables that shape this group's machines, so that changing one may replace them. */
export function variablesFor(scope: Scope): Variable[] {
  return variablesOf(clusterClassOf(scope)).filter(({ name }) => shapesGroup(scope, name));
}

export function valuesAt(object: KubeObject, path: Path): Fields {
  return Object.fromEntries(
    listAt(object, path).map((item) => [stringAt(item, ['name']) ?? '', valueAt(item, ['value'])]),
  );
}

function setValue(editor: Editor, path: Path, name: string, value: unknown): void {
  const list = listAt(editor.group.cluster, path);
  const index = list.findIndex((item) => stringAt(item, ['name']) === name);
  if (index < 0 && value !== undefined)
    editor.set(editor.group.cluster, [...path, list.length], { name, value });
  if (index >= 0)
    editor.set(
      editor.group.cluster,
      value === undefined ? [...path, index] : [...path, index, 'value'],
      value,
    );
}

function changedNames(before: Fields, after: Fields): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => !equal(before[name], after[name]));
}

export const clusterVariables: Setting<Fields> = {
  read: ({ group }) => (isTopology(group) ? valuesAt(group.cluster, CLUSTER_VARIABLES) : {}),
  unsupported: ({ group }) => (group.home.layout === 'topologyControlPlane' ? undefined : notOffered(group)),
  write(editor, values) {
    for (const name of changedNames(clusterVariables.read(editor), values))
      setValue(editor, CLUSTER_VARIABLES, name, values[name]);
  },
};

export const variables: Setting<Fields> = {
  read(scope) {
    if (!isTopology(scope.group)) return {};
    const { cluster, home } = scope.group;
    const all = { ...clusterVariables.read(scope), ...valuesAt(cluster, [...home.base, ...OVERRIDES]) };
    return Object.fromEntries(
      variablesFor(scope).flatMap(({ name }) => (name in all ? [[name, all[name]]] : [])),
    );
  },
  unsupported(scope, snapshot) {
    if (!isTopology(scope.group)) return { code: 'no-class' };
    const classRef = classRefOf(scope.group.cluster);
    if (classRef && !clusterClassOf(scope)) return whyMissing(classRef, snapshot);
    if (variablesFor(scope).length === 0) return { code: 'no-variables' };
    return missingFromSchema(scope.group, OVERRIDES, snapshot);
  },
  write(editor, values) {
    const shared = clusterVariables.read(editor);
    for (const name of changedNames(variables.read(editor), values)) {
      if (values[name] === undefined && name in shared)
        editor.refuse({ code: 'cluster-sets-variable', name });
      // A value that equals the cluster's needs no override, and then follows the cluster again.
      setValue(
        editor,
        [...editor.group.home.base, ...OVERRIDES],
        name,
        equal(values[name], shared[name]) ? undefined : values[name],
      );
    }
  },
};

export const version: Setting<string | null> = {
  read({ group, objects }) {
    if (!isTopology(group)) return plainVersion.read({ group, objects }) ?? objectVersionOf(group) ?? null;
    return (isUpgradeHeld(group) ? objectVersionOf(group) : stringAt(group.cluster, VERSION)) ?? null;
  },
  unsupported(scope, snapshot) {
    if (!isTopology(scope.group)) return plainVersion.unsupported(scope, snapshot);
    return scope.group.role === 'control-plane' ? undefined : { code: 'one-version' };
  },
  write(editor, value) {
    if (isTopology(editor.group)) editor.set(editor.group.cluster, VERSION, value);
    else plainVersion.write(editor, value);
  },
};
