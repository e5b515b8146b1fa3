/** Reading and writing at a group's home, with the rules by which a topology entry overrides its class. */
import { isTopology, type Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { StringMap } from '@/lib/kube/object';
import { fieldsAt, isFields, stringMapAt, valueAt, type Path } from '@/lib/base/path';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import type { Editor } from './setting';
import type { MissingField } from './obstacle';

/** An entry that sets anything in one of these replaces the class's block whole. */
const WHOLE_BLOCKS: Path = ['rollout', 'strategy', 'healthCheck', 'machineHealthCheck', 'taints'];
const SWITCHES = ['enabled', 'enable'];

function overridesBlock({ home }: Group, [block]: Path): boolean {
  if (block === undefined || !WHOLE_BLOCKS.includes(block)) return false;
  const value = valueAt(home.object, [...home.base, block]);
  return isFields(value) ? Object.keys(value).some((key) => !SWITCHES.includes(key)) : value !== undefined;
}

/** The value that holds for the group: its own, else its class's. */
export function homeValue(group: Group, path: Path): unknown {
  const { object, base, classPart } = group.home;
  const mergesAlone = path.at(0) === 'healthCheck' && path.at(-1) === 'maxInFlight';
  const inherited = overridesBlock(group, path) && !mergesAlone ? undefined : valueAt(classPart, path);
  return valueAt(object, [...base, ...path]) ?? inherited;
}

export function setAtHome(editor: Editor, path: Path, value: unknown): void {
  const { object, base, classPart } = editor.group.home;
  const block = path.slice(0, 1);
  const classBlock = WHOLE_BLOCKS.includes(path[0] ?? '') ? fieldsAt(classPart, block) : undefined;
  if (classBlock && !overridesBlock(editor.group, path)) {
    editor.set(object, [...base, ...block], { ...classBlock, ...fieldsAt(object, [...base, ...block]) });
  }
  editor.set(object, [...base, ...path], value);
  if (value === undefined && homeValue(editor.group, path) !== undefined) {
    editor.refuse({ code: 'class-sets-value' });
  }
}

export function homeSchema({ home }: Group, path: Path, snapshot: ClusterSnapshot): Schema | undefined {
  return schemaAt(snapshot.schemas[home.object.kind], [...home.base, ...path]);
}

/** Why a path cannot be stored. Without a schema nothing is assumed: strict validation has the last word. */
export function missingFromSchema(
  group: Group,
  path: Path,
  snapshot: ClusterSnapshot,
): MissingField | undefined {
  const { object, base } = group.home;
  if (!snapshot.schemas[object.kind] || homeSchema(group, path, snapshot)) return undefined;
  return { code: 'missing-field', kind: object.kind, path: [...base, ...path] };
}

/** A map of labels or annotations, on the group itself or on its machines. A topology has one for both. */
export interface MetadataMap {
  of: 'group' | 'machines';
  map: 'labels' | 'annotations';
}

export const GROUP_ANNOTATIONS: MetadataMap = { of: 'group', map: 'annotations' };

function metadataPath(group: Group, { of, map }: MetadataMap): Path {
  if (isTopology(group)) return [...group.home.base, 'metadata', map];
  if (of === 'group') return ['metadata', map];
  return ['spec', group.role === 'control-plane' ? 'machineTemplate' : 'template', 'metadata', map];
}

export function readMetadata(group: Group, where: MetadataMap): StringMap {
  const inherited = stringMapAt(group.home.classPart, ['metadata', where.map]);
  return { ...inherited, ...stringMapAt(group.home.object, metadataPath(group, where)) };
}

export function setMetadata(
  editor: Editor,
  where: MetadataMap,
  key: string,
  value: string | undefined,
): void {
  if (readMetadata(editor.group, where)[key] === value) return;
  editor.set(editor.group.home.object, [...metadataPath(editor.group, where), key], value);
  if (readMetadata(editor.group, where)[key] !== value) {
    editor.refuse({ code: 'class-sets-key', key });
  }
}
