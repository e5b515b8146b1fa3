import { expect, expectTypeOf, test } from 'vitest';
import { z } from 'zod';
import type { NodeDetail } from '@/lib/features/nodes/detail';
import { route, routeTable } from './route';
import { clusterUrl, rootUrl, type ApiUrl } from './route-url';

const cluster = { namespace: 'team a', name: 'prod' };
const PREFIX = '/api/clusters/team%20a/prod';

test.each([
  [rootUrl('console'), '/api/console'],
  [rootUrl('places', { q: 'a&b', except: undefined, sort: '', offset: 0 }), '/api/places?q=a%26b&offset=0'],
  [clusterUrl(cluster, 'nodes/:node/yaml', { node: 'a/b?c' }), `${PREFIX}/nodes/a%2Fb%3Fc/yaml`],
  [clusterUrl(cluster, 'groups/:group', { group: 'md', kind: 'X' }), `${PREFIX}/groups/md?kind=X`],
])('builds %s', (built, expected) => {
  expect(built).toBe(expected);
});

test('a wrong path or parameter does not compile', () => {
  expectTypeOf(clusterUrl(cluster, 'nodes/:node', { node: 'a' })).toEqualTypeOf<ApiUrl<NodeDetail>>();
  // @ts-expect-error There is no such path.
  clusterUrl(cluster, 'node');
  // @ts-expect-error The path's parameter is missing.
  clusterUrl(cluster, 'nodes/:node');
  // @ts-expect-error There is no such parameter.
  clusterUrl(cluster, 'nodes', { pool: 'a' });
  // @ts-expect-error A limit is a number.
  clusterUrl(cluster, 'nodes', { limit: 'all' });
  // @ts-expect-error The schema lacks the path's parameter.
  routeTable({ 'nodes/:node': route(z.object({ name: z.string() })).answers<string>() });
});
