import type { ClusterClass, GroupSettings, Topology } from '@/sandbox/api/cluster';
import { CLUSTER_NAME, TOPOLOGY_OWNED } from '@/sandbox/api/names';
import type { MachineHealthCheck, Reference, Template, VersionedReference } from '@/sandbox/api/types';
import { clonedFrom, referenceTo } from '@/sandbox/capi/machine-factory';
import { contentName, numericHash } from '@/sandbox/capi/names';
import type { Scope } from '@/sandbox/capi/reconciler';
import { applyPatches, type PatchTarget } from '@/sandbox/capi/topology/patches';
import { isObject, withoutEmpty } from '@/sandbox/kube/json';
import { annotationOf, type KubeObject, type Labels, type TemplateMetadata } from '@/sandbox/kube/object';
import type { Draft } from '@/sandbox/kube/store';

const CONTENT = 'sandbox.nodedeck.dev/content';

/** The order in which patches add fields makes no other template. */
function inKeyOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inKeyOrder);
  if (!isObject(value)) return value;
  return Object.keys(value)
    .sort()
    .map((key) => [key, inKeyOrder(value[key])]);
}

/** Writes the objects of one topology, and remembers which they were. */
export class Builder {
  private readonly written = new Set<string | undefined>();

  constructor(
    readonly scope: Scope,
    readonly topology: Topology,
    readonly clusterClass: ClusterClass,
  ) {}

  get ownLabels(): Labels {
    return { [CLUSTER_NAME]: this.scope.cluster.metadata.name, [TOPOLOGY_OWNED]: '' };
  }

  metadata(name: string, more?: TemplateMetadata): Draft['metadata'] {
    const { namespace } = this.scope.cluster.metadata;
    return { ...more, name, namespace, labels: { ...more?.labels, ...this.ownLabels } };
  }

  async apply<T extends KubeObject>(draft: Draft<T>): Promise<T> {
    const object = await this.scope.store.apply('capi-topology', draft);
    this.keep(object);
    return object;
  }

  keep(object: KubeObject | undefined): void {
    this.written.add(object?.metadata.uid);
  }

  isWanted(object: KubeObject): boolean {
    return this.written.has(object.metadata.uid);
  }

  /** One of the class's templates, with the class's patches applied. */
  render({ templateRef }: { templateRef: VersionedReference }, part: PatchTarget): Template {
    const { store } = this.scope;
    const template = store.resolve(this.clusterClass, templateRef);
    if (!template) throw new Error(`${templateRef.kind} ${templateRef.name} does not exist`);
    return store.decode(applyPatches(store.encode(template), this.clusterClass, this.scope.cluster, part));
  }

  /** A cluster's own copy of a rendered template. Other content gets a new name, even content that it had before. */
  async copy(
    template: Template,
    baseName: string,
    current: Reference | undefined,
    labels?: Labels,
  ): Promise<Reference> {
    const { kind, spec } = template;
    const content = `${numericHash([kind, inKeyOrder(spec)])}`;
    const stored = this.scope.store.resolve(this.scope.cluster, current);
    const isSame = stored && annotationOf(stored, CONTENT) === content;
    const name = isSame ? stored.metadata.name : contentName(baseName, [content, current?.name]);
    const metadata = this.metadata(name, {
      labels,
      annotations: { ...clonedFrom(template), [CONTENT]: content },
    });
    return referenceTo(await this.apply<Template>({ kind, metadata, spec }));
  }

  async healthCheck(group: KubeObject, { healthCheck }: GroupSettings, matchLabels: Labels): Promise<void> {
    if (!healthCheck?.enabled) return;
    const { triggerIf, templateRef } = healthCheck.remediation ?? {};
    await this.apply<MachineHealthCheck>({
      kind: 'MachineHealthCheck',
      metadata: this.metadata(group.metadata.name),
      spec: {
        clusterName: this.scope.cluster.metadata.name,
        selector: { matchLabels: { ...matchLabels, [TOPOLOGY_OWNED]: '' } },
        checks: healthCheck.checks,
        remediation: withoutEmpty({ triggerIf, templateRef }),
      },
    });
  }
}
