/** Builds a folder as Kustomize does, and remembers where each object and each of its patches stands. */
import { posix } from 'pathe';
import { fieldsAt, listAt, stringAt, valueAt, withValue, type Fields } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';
import { documentsIn, type FileDocument, type Files } from './documents';
import { obstacle } from './obstacle';
import { isNamedBy, isTargetOf, patched, type Patch } from './patches';
import type { Source } from './source';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** They can change any object in ways that are not modelled here. */
const NOT_MODELLED = ['namePrefix', 'nameSuffix', 'transformers', 'openapi', 'vars'];

export interface Resource {
  document: FileDocument;
  /** The folders and the file through which the build reaches it, the outermost first. */
  trail: string[];
  /** As it is built. */
  object: KubeObject;
  patches: Patch[];
  /** Why `object` may not be what Kustomize builds. */
  doubt?: { file: string; feature: string };
}

/** A kustomization, or what the Kustomization or Application adds to it. */
interface Layer {
  folder: string;
  trail: string[];
  place: string;
  config: unknown;
  isFile: boolean;
}

const isObject = (value: unknown): value is KubeObject =>
  [['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => stringAt(value, path));

export async function readKustomization(files: Files, folder: string): Promise<FileDocument | undefined> {
  for (const file of KUSTOMIZATION_FILES.map((name) => posix.join(folder, name))) {
    const text = await files.read(file);
    if (text !== undefined) return documentsIn(file, text)[0] ?? { file, index: 0, value: {} };
  }
  return undefined;
}

export function pathsIn(config: unknown, folder: string, ...fields: string[]): string[] {
  return fields
    .flatMap((field) => listAt(config, [field]))
    .flatMap((entry) => (typeof entry === 'string' ? entry : (stringAt(entry, ['path']) ?? [])))
    .map((path) => posix.join(folder, path, '.'));
}

async function readResources(files: Files, path: string, trail: string[]): Promise<Resource[]> {
  const text = await files.read(path);
  if (text === undefined) return (await buildKustomization(files, path, trail, [])) ?? [];
  return documentsIn(path, text).flatMap((document) =>
    isObject(document.value)
      ? { document, trail: [...trail, path], object: document.value, patches: [] }
      : [],
  );
}

function applyPatch(
  resources: Resource[],
  patch: Omit<Patch, 'isWide'>,
  target: Fields | undefined,
): Resource[] {
  const hit = resources.filter(({ object, document }) =>
    target ? isTargetOf(target, object) : isNamedBy(patch.value, object, document.value as KubeObject),
  );
  return resources.flatMap((resource) => {
    if (!hit.includes(resource)) return resource;
    if (stringAt(patch.value, ['$patch']) === 'delete') return [];
    const object = patched(resource.object, patch.value);
    if (!object)
      return { ...resource, doubt: { file: patch.place, feature: 'a patch that Nodedeck cannot apply' } };
    return { ...resource, object, patches: [...resource.patches, { ...patch, isWide: hit.length > 1 }] };
  });
}

async function applyPatches(
  files: Files,
  layer: Layer,
  field: string,
  given: Resource[],
): Promise<Resource[]> {
  let resources = given;
  for (const [index, entry] of listAt(layer.config, [field]).entries()) {
    const inline = typeof entry === 'string' ? entry.includes('\n') && entry : stringAt(entry, ['patch']);
    const [path = ''] = inline ? [] : pathsIn({ entry: [entry] }, layer.folder, 'entry');
    const documents = inline
      ? documentsIn(layer.place, inline, typeof entry === 'string' ? [field, index] : [field, index, 'patch'])
      : documentsIn(path, (await files.read(path)) ?? '');
    for (const document of documents) {
      const trail = inline ? layer.trail : [...layer.trail, path];
      const patch = {
        value: document.value,
        place: document.file,
        trail,
        document: layer.isFile ? document : undefined,
      };
      resources = applyPatch(resources, patch, fieldsAt(entry, ['target']));
    }
  }
  return resources;
}

function applyMetadata({ config, place, trail }: Layer, resources: Resource[]): Resource[] {
  const pairs = listAt(config, ['labels']).map((entry) => fieldsAt(entry, ['pairs']));
  const labels = Object.assign({}, fieldsAt(config, ['commonLabels']), ...pairs) as Fields;
  const maps = Object.entries({ labels, annotations: fieldsAt(config, ['commonAnnotations']) ?? {} }).filter(
    ([, map]) => Object.keys(map).length > 0,
  );
  const namespace = stringAt(config, ['namespace']);
  const placed = resources.map((resource) =>
    namespace
      ? { ...resource, object: withValue(resource.object, ['metadata', 'namespace'], namespace) }
      : resource,
  );
  return maps.length > 0
    ? applyPatch(placed, { value: { metadata: Object.fromEntries(maps) }, place, trail }, {})
    : placed;
}

function withDoubts({ config, place: file }: Layer, resource: Resource): Resource {
  const { object } = resource;
  const replaces = listAt(config, ['replacements']).some(
    (entry) =>
      valueAt(entry, ['path']) ??
      listAt(entry, ['targets']).some((target) => isTargetOf(fieldsAt(target, ['select']) ?? {}, object)),
  );
  const scales = listAt(config, ['replicas']).some(
    (entry) => stringAt(entry, ['name']) === object.metadata.name,
  );
  const feature =
    NOT_MODELLED.find((field) => valueAt(config, [field])) ??
    ((replaces && 'replacements') || (scales && 'replicas'));
  if (!feature) return resource;
  const name = [
    stringAt(config, ['namePrefix']),
    object.metadata.name,
    stringAt(config, ['nameSuffix']),
  ].join('');
  return { ...resource, object: withValue(object, ['metadata', 'name'], name), doubt: { file, feature } };
}

/** In Kustomize's own order. */
async function applyLayer(files: Files, layer: Layer, given: Resource[]): Promise<Resource[]> {
  const { config, folder, trail } = layer;
  let resources = given;
  for (const path of pathsIn(config, folder, 'components'))
    resources = (await buildKustomization(files, path, trail, resources)) ?? resources;
  for (const field of ['patchesStrategicMerge', 'patches'])
    resources = await applyPatches(files, layer, field, resources);
  resources = await applyPatches(files, layer, 'patchesJson6902', applyMetadata(layer, resources));
  return resources.map((resource) => withDoubts(layer, resource));
}

/** A component also works on the `earlier` resources of its parent. Nothing if the folder has no kustomization. */
async function buildKustomization(
  files: Files,
  folder: string,
  parents: string[],
  earlier: Resource[],
): Promise<Resource[] | undefined> {
  const document = await readKustomization(files, folder);
  if (!document) return undefined;
  if (parents.includes(folder))
    throw obstacle('git/transformed', undefined, { file: document.file, feature: 'itself' });
  const trail = [...parents, folder];
  const own = await Promise.all(
    pathsIn(document.value, folder, 'resources', 'bases').map((path) => readResources(files, path, trail)),
  );
  return applyLayer(files, { folder, trail, place: document.file, config: document.value, isFile: true }, [
    ...earlier,
    ...own.flat(),
  ]);
}

/** As Flux does it: every YAML file, and a subfolder with a kustomization as a whole. */
export async function entriesOfPlainFolder(
  files: Files,
  folder: string,
  recurses: boolean,
): Promise<string[]> {
  const paths = (await files.list(folder)).filter((path) => recurses || posix.dirname(path) === folder);
  const built = paths
    .filter((path) => KUSTOMIZATION_FILES.includes(posix.basename(path)))
    .map((path) => posix.dirname(path));
  const isInside = (path: string): boolean => built.some((other) => path.startsWith(`${other}/`));
  return [...paths.filter((path) => /\.(ya?ml|json)$/.test(path)), ...built]
    .filter((path) => !isInside(path))
    .sort();
}

export async function build(
  files: Files,
  { name, folder, recurses, overlay }: Pick<Source, 'name' | 'folder' | 'recurses' | 'overlay'>,
): Promise<Resource[]> {
  const plain = async (): Promise<Resource[]> =>
    (
      await Promise.all(
        (await entriesOfPlainFolder(files, folder, recurses)).map((path) =>
          readResources(files, path, [folder]),
        ),
      )
    ).flat();
  const resources = (await buildKustomization(files, folder, [], [])) ?? (await plain());
  return applyLayer(
    files,
    { folder, trail: [folder], place: name, config: overlay, isFile: false },
    resources,
  );
}
