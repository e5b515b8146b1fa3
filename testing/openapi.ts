// The OpenAPI document, made from the table of routes. `npx vitest run lib/api/openapi -u` writes it anew.
import { z } from 'zod';
import type { Route } from '@/lib/api/route';
import { CLUSTER_ROUTES, ROOT_ROUTES } from '@/lib/api/routes';

const json = (description: string, schema: object) => ({
  description,
  content: { 'application/json': { schema } },
});
const TEXT = { type: 'string' };

const LISTING = {
  type: 'object',
  required: ['items', 'total', 'state'],
  properties: {
    items: { type: 'array', items: { type: 'object' } },
    total: { type: ['integer', 'null'] },
    state: { enum: ['live', 'loading', 'stale', 'partial', 'forbidden', 'absent'] },
    reason: TEXT,
  },
};

function operationOf(path: string, { parameters }: Route) {
  const { properties = {}, required = [] } = z.toJSONSchema(parameters, {
    io: 'input',
    unrepresentable: 'any',
  });
  const inPath: string[] = path.match(/(?<=\{)\w+/g) ?? [];
  const inQuery = Object.keys(properties).filter((name) => !inPath.includes(name));
  return {
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: TEXT })),
      ...inQuery.map((name) => ({
        name,
        in: 'query',
        required: required.includes(name),
        schema: properties[name],
      })),
    ],
    responses: {
      200:
        'limit' in properties
          ? { $ref: '#/components/responses/list' }
          : json('The answer.', { type: 'object' }),
      default: { $ref: '#/components/responses/failure' },
    },
  };
}

/** Only the routes that `manual` names, since the others may change. */
export function openApiDocument(manual: string, version: string) {
  const firstCells = manual.match(/^\|[^|]*/gm)?.join() ?? '';
  const tables: [prefix: string, routes: Record<string, Route>, names: (pattern: string) => boolean][] = [
    ['/api/', ROOT_ROUTES, (pattern) => manual.includes(`\`/api/${pattern}\``)],
    [
      '/api/clusters/{clusterNamespace}/{clusterName}/',
      CLUSTER_ROUTES,
      (pattern) => new RegExp(`\`${pattern}[\`?]`).test(firstCells),
    ],
  ];
  const paths = tables.flatMap(([prefix, routes, names]) =>
    Object.entries(routes)
      .filter(([path]) => names(path.replace(/:\w+/g, '[A-Z]+')))
      .map(([path, route]) => {
        const full = prefix + path.replace(/:(\w+)/g, '{$1}');
        return [full, { get: operationOf(full, route) }];
      }),
  );
  return {
    openapi: '3.1.0',
    info: {
      title: 'Nodedeck',
      version,
      description: 'It reads only. api.md describes the fields of each answer.',
    },
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: {
        list: json('A page of a list.', LISTING),
        failure: json('A failure.', { type: 'object', properties: { error: TEXT } }),
      },
    },
  };
}
