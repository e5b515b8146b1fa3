/** Puts a plan's writes into the files of one folder. Each edit is checked by building the folder again. */
import { posix } from 'pathe';
import { dequal as equal } from 'dequal';
import { differences } from '@/lib/base/differences';
import { formatPath, listAt, valueAt, withValue, type Path } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';
import { isNeverPruned } from '@/lib/kube/gitops';
import { refOf, type GroupKind, type KubeObject } from '@/lib/kube/object';
import { withMergePatch } from '@/lib/kube/patch';
import type { Schema } from '@/lib/kube/schema';
import { toDocument } from '@/lib/plan/declarative';
import { warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import { build, pathsIn, readKustomization, type Resource } from './build';
import {
  documentsIn,
  textOf,
  withDocument,
  withoutDocument,
  type FileDocument,
  type WorkingCopy,
} from './documents';
import { obstacle } from './obstacle';
import { isInList, placeIn } from './patches';
import type { IsShared } from './sharing';
import type { Source } from './source';
import { escaped, variablesIn, wantedOf, type Dialect } from './wanted';

const SUBSTITUTE = 'kustomize.toolkit.fluxcd.io/substitute';

export interface Checkout {
  files: WorkingCopy;
  isShared: IsShared;
  schemaOf(kind: GroupKind): Promise<Schema | undefined>;
}

const isOfKind = ({ object }: Resource, other: KubeObject): boolean =>
  object.kind === other.kind && refOf(object).group === refOf(other).group;

function isFor(resource: Resource, other: KubeObject): boolean {
  const { name, namespace } = resource.object.metadata;
  return (
    isOfKind(resource, other) &&
    name === other.metadata.name &&
    (!namespace || !other.metadata.namespace || namespace === other.metadata.namespace)
  );
}

export class FolderEditor {
  readonly findings: Finding[] = [];

  constructor(
    private readonly source: Source,
    private readonly checkout: Checkout,
  ) {}

  async change(before: KubeObject, after: KubeObject): Promise<void> {
    const [resource, all] = await this.find(before);
    const wanted = await this.wanted(resource, before, after);
    const values = new Map<FileDocument, unknown>();
    for (const { path, after: value } of differences(resource.object, wanted)) {
      const [document, place, hides] = this.placeFor(resource, path, before);
      values.set(
        document,
        withValue(values.get(document) ?? document.value, place, value === undefined && hides ? null : value),
      );
    }
    for (const [document, value] of values) await this.checkout.files.change(document, value);
    const expected = all.map((each) => (each === resource ? wanted : each.object));
    this.require(
      equal(
        (await this.build()).map(({ object }) => object),
        expected,
      ),
      resource.document.file,
    );
  }

  /** A copy of a template starts from the text of the old one, and so keeps its comments and its variables. */
  async create(object: KubeObject, neighbour: KubeObject, isCopy: boolean): Promise<void> {
    const { files, isShared } = this.checkout;
    const [model, all] = await this.find(neighbour);
    if (all.some((each) => isFor(each, object))) return;
    const dialect = await this.dialectOf(model);
    const own = withValue(
      dialect.substitutes ? escaped(toDocument(object)) : toDocument(object),
      ['metadata', 'namespace'],
      undefined,
    );
    const original = model.document.value as KubeObject;
    const body = isCopy ? await this.wanted(model, neighbour, { ...neighbour, spec: object.spec }) : own;
    const metadata = withMergePatch(
      isCopy ? original.metadata : { namespace: original.metadata.namespace },
      own.metadata,
    );
    const value = { ...body, metadata };
    if (!isCopy && dialect.substitutes)
      this.findings.push(warning('git/written-out', [objectSubject(object)], {}));

    const modelText = (await files.read(model.document.file)) ?? '';
    const text = isCopy
      ? withDocument(textOf(modelText, model.document), { ...model.document, index: 0 }, value)
      : formatYaml(value).replaceAll('\n', modelText.includes('\r\n') ? '\r\n' : '\n');
    const folders = model.trail.slice(0, -1);
    const home = folders.findLast((_, index) => !isShared(folders.slice(0, index + 1)));
    if (!home) throw obstacle('git/shared', neighbour, { file: this.source.folder });
    const beside = home === folders.at(-1) && !posix.relative(home, model.document.file).startsWith('..');
    const file = posix.join(
      beside ? posix.dirname(model.document.file) : home,
      `${object.kind.toLowerCase()}-${object.metadata.name}.yaml`,
    );
    this.require((await files.read(file)) === undefined, file);
    await files.write(file, text);
    await this.editResources(home, (entries) => [...entries, posix.relative(home, file)]);

    const built = await this.build();
    const others = built.filter((each) => !isFor(each, object)).map((each) => each.object);
    this.require(
      built.some((each) => isFor(each, object) && !each.doubt && equal(each.object.spec, body.spec)) &&
        others.length === all.length,
      file,
    );
  }

  async remove(object: KubeObject): Promise<void> {
    const { files, isShared } = this.checkout;
    const [{ document, trail, patches }] = await this.find(object);
    if (!this.source.prunes || isNeverPruned(object)) throw obstacle('git/no-prune', object, {});
    if (isShared(trail)) throw obstacle('git/shared', object, { file: document.file });
    // Kustomize fails on a patch whose object is gone.
    const patch = patches.find((each) => each.document && !each.isWide);
    if (patch) throw obstacle('git/transformed', object, { file: patch.place, feature: 'a patch for it' });
    const rest = withoutDocument((await files.read(document.file)) ?? '', document);
    const isEmpty = documentsIn(document.file, rest).length === 0;
    await files.write(document.file, isEmpty ? undefined : rest);
    const home = trail.at(-2) ?? '.';
    if (isEmpty)
      await this.editResources(home, (entries) =>
        entries.filter((entry) => !pathsIn({ entry: [entry] }, home, 'entry').includes(document.file)),
      );
  }

  private build(): Promise<Resource[]> {
    return build(this.checkout.files, this.source);
  }

  private require(holds: boolean, file: string): void {
    if (!holds) throw obstacle('git/uncertain', undefined, { file });
  }

  private async find(object: KubeObject): Promise<[Resource, Resource[]]> {
    const all = await this.build();
    const [found, ...others] = all.filter((each) => isFor(each, object));
    if (found?.doubt) throw obstacle('git/transformed', object, found.doubt);
    if (found && others.length > 0)
      throw obstacle('git/ambiguous', object, {
        files: [found, ...others].map(({ document }) => document.file),
      });
    if (found) return [found, all];
    const unnamed = all.find(
      (each) =>
        isOfKind(each, object) &&
        variablesIn([each.object.metadata.name, each.object.metadata.namespace]).length > 0,
    );
    throw unnamed
      ? obstacle('git/variable', object, { file: unnamed.document.file, field: 'the name' })
      : obstacle('git/not-found', object, { folder: this.source.folder });
  }

  private async dialectOf({ object }: Resource): Promise<Dialect> {
    const { labels, annotations } = object.metadata;
    const substitutes = this.source.substitutes && { ...labels, ...annotations }[SUBSTITUTE] !== 'disabled';
    return { substitutes, schema: await this.checkout.schemaOf(refOf(object)) };
  }

  private async wanted(resource: Resource, before: KubeObject, after: KubeObject): Promise<KubeObject> {
    if (resource.object.sops)
      throw obstacle('git/transformed', before, { file: resource.document.file, feature: 'SOPS' });
    const { wanted, findings } = wantedOf(resource, before, after, await this.dialectOf(resource));
    this.findings.push(...findings);
    return wanted;
  }

  /** The document that decides a field, the field's place there, and whether that hides a value further down. */
  private placeFor(
    { document, trail, patches }: Resource,
    path: Path,
    object: KubeObject,
  ): [FileDocument, Path, boolean] {
    const { isShared } = this.checkout;
    const index = patches.findLastIndex((patch) => placeIn(patch, path));
    const setter = patches[index];
    const isOwn = (patch: (typeof patches)[number]): boolean => !patch.isWide && !isShared(patch.trail);
    const hides = !isInList(path) && valueAt(document.value, path) !== undefined;
    if (setter?.document && isOwn(setter))
      return [setter.document, placeIn(setter, path) ?? path, hides && !Array.isArray(setter.value)];
    if (!setter && !isShared(trail)) return [document, path, false];
    // A later patch of this cluster alone can take the field over. It could not take one item of a list.
    const later = patches
      .slice(index + 1)
      .findLast((patch) => patch.document && isOwn(patch) && !Array.isArray(patch.value));
    if (later?.document && !isInList(path)) return [later.document, path, true];
    const field = formatPath(path);
    throw setter && !setter.document
      ? obstacle('git/set-elsewhere', object, { place: setter.place, field })
      : obstacle('git/shared', object, { file: setter?.place ?? document.file, field });
  }

  private async editResources(folder: string, edit: (entries: unknown[]) => unknown[]): Promise<void> {
    const { files } = this.checkout;
    const document = await readKustomization(files, folder);
    if (document)
      await files.change(document, {
        ...(document.value as object),
        resources: edit(listAt(document.value, ['resources'])),
      });
  }
}
