/** What a group's nodes carry, and what runs on them before they join. */
import { dequal as equal } from 'dequal';
import { difference, uniq } from 'es-toolkit';
import { z } from 'zod';
import { count } from '@/lib/base/text';
import { findObject } from '@/lib/capi/api';
import { bootstrapRefOf, isTopology } from '@/lib/capi/group';
import { startupScript } from '@/lib/capi/settings/boot-file';
import { checkFileSize, checkNodeLabel, checkRole } from '@/lib/capi/settings/checks/nodes';
import { badSyntax } from '@/lib/capi/settings/checks/problem';
import { checkTaints } from '@/lib/capi/settings/checks/taints';
import { defineSetting, type ShownChange } from '@/lib/capi/settings/descriptor';
import { directField, keyValueField } from '@/lib/capi/settings/form/fields';
import { readAnnotation, readLabel, readRoles, readScript } from '@/lib/capi/settings/form/readers';
import { nodeAnnotations, nodeLabels, propagates, roles } from '@/lib/capi/settings/node-metadata';
import type { Scope } from '@/lib/capi/settings/setting';
import { joinTaints, taints } from '@/lib/capi/settings/taints';
import { groupTaintSchema, type GroupTaint } from '@/lib/capi/settings/value-types';
import { labelKeyProblem } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { formatTaint, taintId, taintSchema, type Taint } from '@/lib/kube/taints';
import { NOT_SET } from './common';

const stringMapSchema = z.record(z.string(), z.string());

export function hasBootstrapTemplate({ group, objects }: Scope): boolean {
  return !isTopology(group) && !!findObject(objects, bootstrapRefOf(group));
}

/** Outside a topology, some of the entries are kept in the bootstrap template. */
function hasAllEntries(scope: Scope): boolean {
  return isTopology(scope.group) || hasBootstrapTemplate(scope);
}

function editedEntries({ before, after }: { before: StringMap; after: StringMap }): [string, string][] {
  return Object.entries(after).filter(([key, value]) => before[key] !== value);
}

const lineCount = (script: string): number => (script ? script.trimEnd().split('\n').length : 0);
const showScript = (script: string): string => (script ? count(lineCount(script), 'line') : 'none');

function showTaint(taint: Taint | GroupTaint | undefined): string {
  if (!taint) return NOT_SET;
  return formatTaint(taint) + ('propagation' in taint ? ` (${taint.propagation})` : '');
}

/** A row for each taint that differs. An empty value is the same as none. */
function showTaintChanges(before: Taint[], after: Taint[]): ShownChange[] {
  return uniq([...before, ...after].map(taintId)).flatMap((id) => {
    const [old, next] = [before, after].map((list) => {
      const taint = list.find((each) => taintId(each) === id);
      return taint && { ...taint, value: taint.value ?? '' };
    });
    return equal(old, next) ? [] : { before: showTaint(old), after: showTaint(next) };
  });
}

export const NODE_SETTINGS = {
  roles: defineSetting({
    ...roles,
    label: 'Roles',
    schema: z.array(z.string()),
    empty: [],
    inherited: true,
    field: { toInput: (names) => names.join(', '), parse: readRoles },
    check: ({ before, after, controlPlane }) =>
      difference(after, before).map((role) => checkRole(role, controlPlane)),
    show: (names) => names.join(', ') || 'none',
    shapesNode: true,
  }),
  nodeLabels: defineSetting({
    ...nodeLabels,
    label: 'Node labels',
    schema: stringMapSchema,
    empty: {},
    inherited: { isReadable: hasAllEntries },
    field: keyValueField(readLabel),
    check: (edit) => editedEntries(edit).map(([key, value]) => checkNodeLabel(key, value)),
    shapesNode: true,
  }),
  nodeAnnotations: defineSetting({
    ...nodeAnnotations,
    label: 'Node annotations',
    schema: stringMapSchema,
    empty: {},
    // An annotation that Cluster API does not propagate is set by a shell command.
    inherited: { isReadable: hasAllEntries, needsSameOs: ([key = '']) => !propagates('annotations', key) },
    field: keyValueField(readAnnotation),
    check: (edit) => editedEntries(edit).map(([key]) => badSyntax(labelKeyProblem(key))),
  }),
  startupScript: defineSetting({
    ...startupScript,
    label: 'Start-up script',
    schema: z.string(),
    empty: '',
    inherited: { isReadable: hasBootstrapTemplate, needsSameOs: () => true },
    field: { toInput: (script) => script, parse: readScript },
    check: ({ after }) => checkFileSize(after),
    show: showScript,
    showChange: (before, after) => [
      {
        before: showScript(before),
        after: showScript(after) + (lineCount(before) === lineCount(after) ? ' (edited)' : ''),
      },
    ],
  }),
  taints: defineSetting({
    ...taints,
    label: 'Taints',
    schema: z.array(groupTaintSchema),
    empty: [],
    inherited: true,
    field: directField<GroupTaint[]>(),
    check: checkTaints,
    showChange: showTaintChanges,
    shapesNode: true,
  }),
  joinTaints: defineSetting({
    ...joinTaints,
    label: 'Taints at join time',
    schema: z.array(taintSchema),
    empty: [],
    inherited: { isReadable: hasBootstrapTemplate },
    field: directField<Taint[]>(),
    check: checkTaints,
    showChange: showTaintChanges,
    shapesNode: true,
  }),
};
