// Every way into the console, found from the code and the build.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLUSTER_ROUTES, ROOT_ROUTES } from '@/lib/api/routes';
import { ROOT } from './console';

/** The addresses of all pages and routes, with `values` for their parameters. One without a value is an error. */
export function addressesOf(values: (parameter: string, route: string) => string | undefined): string[] {
  const files = readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' });
  const pages = files
    .filter((file) => /(^|\/)page\.tsx$/.test(file))
    .map((file) => `/${path.dirname(file)}`.replace('/.', '/'));
  const routes = [
    ...['events', ...Object.keys(ROOT_ROUTES)].map((route) => `/api/${route}`),
    ...Object.keys(CLUSTER_ROUTES).map((route) => `/api/clusters/:clusterNamespace/:clusterName/${route}`),
  ].map((route) => route.replace(/:(\w+)/g, '[$1]'));
  return [...pages, ...routes, '/healthz', '/readyz'].map((route) =>
    route.replace(/\[(\w+)\]/g, (_, parameter) => {
      const value = values(parameter, route);
      if (!value) throw new Error(`Give ${parameter} of ${route} a value.`);
      return value;
    }),
  );
}

/** The IDs of the server actions, by their names. */
export function actionsOf(build: string): Record<string, string> {
  const manifest = JSON.parse(
    readFileSync(path.join(ROOT, build, 'web/.next/server/server-reference-manifest.json'), 'utf8'),
  );
  return Object.fromEntries(
    Object.entries<{ exportedName: string }>(manifest.node).map(([id, { exportedName }]) => [
      exportedName,
      id,
    ]),
  );
}

/** Calls a server action as a browser does, and answers with the HTTP status, all text, and the returned value. */
export async function callAction(
  url: string,
  id: string,
  headers: Record<string, string>,
  argument: unknown,
) {
  const response = await fetch(`${url}/clusters`, {
    method: 'POST',
    headers: { ...headers, 'next-action': id },
    body: JSON.stringify([argument]),
  });
  const text = await response.text();
  const value = /1:(\{"status":.*)/.exec(text)?.[1];
  return { status: response.status, text, value: value && JSON.parse(value) };
}
