/** One template of a ClusterClass with the class's patches applied, in the way of Cluster API's patch engine. */
import jsonPatch, { type Operation } from 'fast-json-patch';
import { TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { fromJson, spendOn } from '@/lib/base/go-template/values';
import { fromPointer, listAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import { joinApiVersion, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import type { Group } from '@/lib/capi/group';
import { patchReaches } from '@/lib/capi/settings/topology';
import { externalInputsOf, inputsOf, type PatchEvaluator } from './patch-values';
import type { PatchVariables } from './variables';

/** `problem` quotes the evaluator. */
export interface PatchFailure {
  kind: 'fails';
  patch: string;
  problem: string;
}

/** Why it is not known what Cluster API makes of a template. */
export type Doubt =
  | PatchFailure
  | { kind: 'external'; patch: string }
  | { kind: 'unsupported'; patch: string; feature: string }
  | { kind: 'unread'; object: Pick<ObjectRef, 'kind' | 'name'> }
  /** The change is known, but a provider decides whether it takes new machines. */
  | { kind: 'provider-decides'; object: string };

/** A step that was left out. It may write at `paths`, and writes the same as long as `inputs` are the same. */
export interface Gap {
  doubt: Doubt;
  paths: Path[];
  inputs: unknown;
}

export interface PatchedTemplate {
  /** Missing when the class's template could not be read. */
  template?: KubeObject;
  gaps: Gap[];
}

export interface PatchTarget {
  ref: ObjectRef;
  template?: KubeObject;
  /** Missing for the provider's cluster object. */
  group?: Group;
  variables: PatchVariables;
}

interface Step {
  patch: string;
  operation: Operation;
}

const EVERYWHERE: Path[] = [[]];

export function unreadGap({ kind, name }: ObjectRef, inputs: unknown): Gap {
  return { doubt: { kind: 'unread', object: { kind, name } }, paths: EVERYWHERE, inputs };
}

function doubtAbout(patch: string, error: unknown): Doubt {
  if (error instanceof TemplateFailure) return { kind: 'fails', patch, problem: error.message };
  if (error instanceof UnsupportedTemplate) return { kind: 'unsupported', patch, feature: error.message };
  throw error;
}

const pointerOf = (operation: unknown): string => stringAt(operation, ['path']) ?? '';

/** Adding to a list or removing from it moves its other items too. */
function reachOf(operation: unknown): Path {
  return fromPointer(pointerOf(operation).replace(/\/(-|\d+)$/, ''));
}

function selects(definition: unknown, { ref, group }: PatchTarget): boolean {
  const selector = valueAt(definition, ['selector']);
  return (
    stringAt(selector, ['kind']) === ref.kind &&
    stringAt(selector, ['apiVersion']) === joinApiVersion({ version: '', ...ref }) &&
    (group
      ? patchReaches(group, definition)
      : valueAt(selector, ['matchResources', 'infrastructureCluster']) === true)
  );
}

/** What an operation's value is made of, without evaluating it. */
function operationInputs(operation: unknown, variables: Fields): unknown[] {
  const [variable, template = ''] = ['variable', 'template'].map((key) =>
    stringAt(operation, ['valueFrom', key]),
  );
  return [operation, inputsOf(variable ? `{{ .${variable} }}` : template, variables)];
}

function stepsOf(patch: unknown, target: PatchTarget, evaluator: PatchEvaluator): (Step | Gap)[] {
  const name = stringAt(patch, ['name']) ?? '';
  const extension = ['generatePatchesExtension', 'generateExtension'].some((key) =>
    valueAt(patch, ['external', key]),
  );
  // Cluster API does not read `enabledIf` for an external patch.
  if (extension) {
    const inputs = [valueAt(patch, ['external']), externalInputsOf(target.variables.all)];
    return [{ doubt: { kind: 'external', patch: name }, paths: EVERYWHERE, inputs }];
  }
  const variables = target.variables.inline;
  const operations = listAt(patch, ['definitions'])
    .filter((definition) => selects(definition, target))
    .flatMap((definition) => listAt(definition, ['jsonPatches']));
  const condition = operations.length > 0 && stringAt(patch, ['enabledIf']);
  try {
    if (condition && evaluator.render(condition, variables) !== true) return [];
  } catch (error) {
    const inputs = [
      condition,
      inputsOf(condition || '', variables),
      operations.map((each) => operationInputs(each, variables)),
    ];
    return [{ doubt: doubtAbout(name, error), paths: operations.map(reachOf), inputs }];
  }
  return operations.map((operation) => {
    try {
      const value = evaluator.valueOf(operation, variables);
      spendOn(evaluator.budget, fromJson(value));
      return {
        patch: name,
        operation: { op: valueAt(operation, ['op']), path: pointerOf(operation), value } as Operation,
      };
    } catch (error) {
      return {
        doubt: doubtAbout(name, error),
        paths: [reachOf(operation)],
        inputs: operationInputs(operation, variables),
      };
    }
  });
}

/** Changes `template`. A step after a gap may fail only because of that gap, and then shares its doubt. */
function applyStep(template: KubeObject, { patch, operation }: Step, [earlier]: Gap[]): Gap | undefined {
  try {
    jsonPatch.applyOperation(template, structuredClone(operation), true);
    return undefined;
  } catch {
    const problem = `its operation ${operation.op} does not fit the ${template.kind} at ${operation.path}`;
    return {
      doubt: earlier?.doubt ?? { kind: 'fails', patch, problem },
      paths: [reachOf(operation)],
      inputs: operation,
    };
  }
}

export function patchTemplate(
  clusterClass: KubeObject,
  target: PatchTarget,
  evaluator: PatchEvaluator,
): PatchedTemplate {
  const steps = listAt(clusterClass, ['spec', 'patches']).flatMap((patch) =>
    stepsOf(patch, target, evaluator),
  );
  if (!target.template) {
    const inputs = steps.map((step) => ('operation' in step ? step.operation : step.inputs));
    return { gaps: [unreadGap(target.ref, [target.ref, inputs])] };
  }
  const { apiVersion, kind, metadata, spec } = target.template;
  const template = structuredClone({ apiVersion, kind, metadata, ...(spec !== undefined && { spec }) });
  const gaps: Gap[] = [];
  for (const step of steps) {
    const gap = 'operation' in step ? applyStep(template, step, gaps) : step;
    if (gap) gaps.push(gap);
  }
  return { template: { apiVersion, kind, metadata, spec: template.spec }, gaps };
}
