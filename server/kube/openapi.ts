import type { ApiResource } from '@/lib/kube/object';
import { fieldsAt, listAt, stringAt } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { isKubeError } from './error';
import { groupVersionPath } from './paths';
import { Refreshing } from './refreshing';
import type { Transport } from './transport';

type Components = Record<string, Schema>;

/** The schemas of one group version, by kind. */
interface GroupSchemas {
  /** Holds a hash of the document. */
  url?: string;
  kinds: Map<string, Schema>;
}

export class OpenApi {
  private readonly groups = new Map<string, Refreshing<GroupSchemas>>();

  constructor(
    private readonly transport: Transport,
    private readonly freshMs: number,
  ) {}

  async schema(resource: ApiResource): Promise<Schema | undefined> {
    const path = groupVersionPath(resource);
    const group =
      this.groups.get(path) ??
      new Refreshing<GroupSchemas>((previous) => this.fetchGroup(resource, previous), this.freshMs);
    this.groups.set(path, group);
    return (await group.get()).kinds.get(resource.kind) ?? (await group.refresh()).kinds.get(resource.kind);
  }

  private async fetchGroup(resource: ApiResource, previous?: GroupSchemas): Promise<GroupSchemas> {
    const path = groupVersionPath(resource);
    const url = stringAt(await this.fetch('/openapi/v3'), ['paths', path.slice(1), 'serverRelativeURL']);
    if (previous && previous.url === url) return previous;
    // Asking by hash would be redirected when a CRD changes in between.
    const document = url && (await this.fetch(`/openapi/v3${path}`));
    if (!document) return { kinds: new Map() };
    return {
      url,
      kinds: schemasByKind((fieldsAt(document, ['components', 'schemas']) ?? {}) as Components, resource),
    };
  }

  private async fetch(path: string): Promise<unknown> {
    try {
      return (await this.transport.send({ method: 'GET', path, headers: { accept: 'application/json' } }))
        .body;
    } catch (error) {
      if (isKubeError(error, 404)) return undefined;
      throw error;
    }
  }
}

function schemasByKind(components: Components, { group, version }: ApiResource): Map<string, Schema> {
  const resolve = refResolver(components);
  const kinds = new Map<string, Schema>();
  for (const [name, schema] of Object.entries(components)) {
    for (const entry of listAt(schema, ['x-kubernetes-group-version-kind']) as ApiResource[]) {
      if (entry.group === group && entry.version === version) kinds.set(entry.kind, resolve(name));
    }
  }
  return kinds;
}

function refResolver(components: Components): (name: string) => Schema {
  const resolved = new Map<string, Schema>();

  function named(name: string): Schema {
    const known = resolved.get(name);
    if (known) return known;
    // What a schema that contains itself finds there, so that the result stays a finite tree.
    resolved.set(name, { type: 'object', 'x-kubernetes-preserve-unknown-fields': true });
    const schema = inline(components[name] ?? {});
    resolved.set(name, schema);
    return schema;
  }

  function inline({ $ref, ...schema }: Schema & { $ref?: string }): Schema {
    if ($ref) return named($ref.slice($ref.lastIndexOf('/') + 1));
    const { allOf, ...own } = schema;
    // OpenAPI 3.0 allows nothing beside a reference, so one with a description comes wrapped.
    if (allOf?.length === 1 && allOf[0] && stringAt(allOf[0], ['$ref']))
      return { ...inline(allOf[0]), ...inline(own) };
    const { properties, items, additionalProperties, format } = schema;
    if (properties) {
      schema.properties = Object.fromEntries(
        Object.entries(properties).map(([key, sub]) => [key, inline(sub)]),
      );
    }
    if (items) schema.items = inline(items);
    if (typeof additionalProperties === 'object') schema.additionalProperties = inline(additionalProperties);
    for (const key of ['allOf', 'anyOf', 'oneOf'] as const) schema[key] &&= schema[key].map(inline);
    if (format === 'int-or-string') schema['x-kubernetes-int-or-string'] = true;
    return schema;
  }

  return named;
}
