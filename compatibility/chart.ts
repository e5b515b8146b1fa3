// Renders the Helm chart as lines that can be compared one by one.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { findHelm } from '@/scripts/lib/helm.js';
import type { Stored } from '@/testing/admin-client';

export const CHART = path.resolve(import.meta.dirname, '../deploy/chart');

/** An entry of a list goes by its name where it has one, and never by its place. */
function linesOf(value: unknown, at: string): string[] {
  if (Array.isArray(value))
    return value.flatMap((entry: { name?: string }) => linesOf(entry, `${at}[${entry.name ?? ''}]`));
  if (typeof value !== 'object' || value === null) return [`${at} = ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, field]) => linesOf(field, `${at}.${key}`));
}

export function chartObjects(values: object, namespace = 'default'): Stored[] {
  const options = { input: JSON.stringify(values), encoding: 'utf8' } as const;
  const output = execFileSync(
    findHelm(),
    ['template', 'nodedeck', CHART, '-n', namespace, '-f', '-'],
    options,
  );
  return parseAllDocuments(output).flatMap((document) => (document.toJS() as Stored | null) ?? []);
}

/** A line for each object, as `Deployment/nodedeck`, and one for each value in it. */
export function renderChart(values: object): string[] {
  return chartObjects(values).flatMap((object) => {
    const name = `${object.kind}/${object.metadata.name}`;
    return [name, ...linesOf(object, `${name} `)];
  });
}
