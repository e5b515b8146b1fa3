import jsonPatch, { type Operation } from 'fast-json-patch';
import type {
  ClusterClass,
  GroupSettings,
  PatchDefinition,
  Topology,
  TopologyEntry,
} from '@/sandbox/api/cluster';
import { CLUSTER_NAME, TOPOLOGY_OWNED } from '@/sandbox/api/names';
import type { MachineHealthCheck, Reference, Template, VersionedReference } from '@/sandbox/api/types';
import { clonedFrom, referenceTo } from '@/sandbox/capi/machine-factory';
import { contentName, numericHash } from '@/sandbox/capi/names';
import type { Scope } from '@/sandbox/capi/reconciler';
import { plain, valueAt, withoutEmpty } from '@/sandbox/kube/json';
import { annotationOf, type KubeObject, type Labels, type TemplateMetadata } from '@/sandbox/kube/object';
import type { Draft } from '@/sandbox/kube/store';

const CONTENT = 'sandbox.nodedeck.dev/content';

/** The part of a cluster that a template is for, which decides the patches and variables that it gets. */
export interface Part {
  isSelectedBy(resources: PatchDefinition['selector']['matchResources']): boolean | undefined;
  entry?: TopologyEntry;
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
  render({ templateRef }: { templateRef: VersionedReference }, part: Part): Template {
    const { store } = this.scope;
    const template = store.resolve(this.clusterClass, templateRef);
    if (!template) throw new Error(`${templateRef.kind} ${templateRef.name} does not exist`);
    const given = [...(this.topology.variables ?? []), ...(part.entry?.variables?.overrides ?? [])];
    const variables = Object.fromEntries(given.map(({ name, value }) => [name, value]));
    const operations = (this.clusterClass.spec.patches ?? [])
      .flatMap(({ definitions = [] }) => definitions)
      .filter(({ selector }) => selector.kind === template.kind && part.isSelectedBy(selector.matchResources))
      .flatMap(({ jsonPatches }) => jsonPatches)
      .map(({ op, path, value, valueFrom }) => ({
        op,
        path,
        value: valueFrom?.variable ? valueAt(variables, valueFrom.variable) : value,
      }))
      .filter(({ op, value }) => op === 'remove' || value !== undefined);
    // Patch paths are those of the version that is served.
    return store.decode(
      jsonPatch.applyPatch(store.encode(template), plain(operations) as Operation[]).newDocument,
    );
  }

  /** A cluster's own copy of a rendered template. Other content gets a new name, even content that it had before. */
  async copy(
    template: Template,
    baseName: string,
    current: Reference | undefined,
    labels?: Labels,
  ): Promise<Reference> {
    const { kind, spec } = template;
    const content = `${numericHash([kind, spec])}`;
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
