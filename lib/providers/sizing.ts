/** Whether two templates make machines of one size, which can often be told without knowing that size. */
import { dequal as equal } from 'dequal';
import { differenceBy } from 'es-toolkit';
import { formatPath, valueAt, withValue, type Path } from '@/lib/base/path';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Parameter, Provider } from './provider';
import { providerOf } from './registry';
import { machineSpecOf, summariseTemplate } from './summary';

export const MEASURES = ['cpus', 'memoryBytes', 'gpus'] as const;
export type Measure = (typeof MEASURES)[number];

const ROLES: Record<Measure, Parameter['role']> = { cpus: 'cpus', memoryBytes: 'memory', gpus: undefined };

/** The fields that the definition knows, and that have no bearing on the measure. An image can set a size. */
function unrelatedPaths({ parameters, sizedBy = [] }: Provider, measure: Measure): Path[] {
  const related: Parameter['role'][] = [ROLES[measure], 'sizeName', 'image'];
  const others = parameters.filter(({ role }) => !role || !related.includes(role));
  return differenceBy(
    others.flatMap(({ paths }) => paths),
    sizedBy,
    formatPath,
  );
}

/** What decides one measure of the template's machines. Where that is not known, any field may. */
function sizingOf(template: KubeObject, measure: Measure): unknown {
  const provider = providerOf(refOf(template));
  const spec = machineSpecOf(template);
  if (!provider) return spec;
  const stated = summariseTemplate({ ...template, status: undefined });
  if (stated[measure]) return stated[measure];
  if (stated.sizeName) {
    const named = provider.parameters.filter(({ role }) => role === 'sizeName').flatMap(({ paths }) => paths);
    return [...named, ...(provider.sizedBy ?? [])].map((path) => valueAt(spec, path));
  }
  const statesNoGpus = measure === 'gpus' && (stated.cpus || stated.memoryBytes);
  if (statesNoGpus) return 0;
  return unrelatedPaths(provider, measure).reduce((rest, path) => withValue(rest, path, undefined), spec);
}

export function hasSameSize(one: KubeObject, other: KubeObject, measure: Measure): boolean {
  return one.kind === other.kind && equal(sizingOf(one, measure), sizingOf(other, measure));
}
