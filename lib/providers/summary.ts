import { refOf, type GroupKind, type KubeObject } from '@/lib/kube/object';
import {
  fieldsAt,
  formatPath,
  isFields,
  numberAt,
  stringAt,
  valueAt,
  type Fields,
  type Path,
} from '@/lib/kube/path';
import { formatBytes, parseQuantity } from '@/lib/kube/quantity';
import type { Gpus, Parameter } from './provider';
import { providerOf } from './registry';
import { sizeInBytes } from './size';

export interface TemplateSummary {
  cpus?: number;
  memoryBytes?: number;
  diskBytes?: number;
  gpus?: number;
  gpuResource?: string;
  /** A flavor, instance type, sizing policy or host role. */
  sizeName?: string;
  image?: string;
}

/** The first value that `read` finds at one of the parameter's paths. */
function firstAt<T>(parameter: Parameter | undefined, read: (path: Path) => T | undefined): T | undefined {
  return parameter?.paths.map(read).find(Boolean);
}

function cpuCount(spec: Fields, parameters: Parameter[]): number | undefined {
  const [cores, ...multipliers] = parameters
    .filter(({ role }) => role === 'cpus')
    .map((parameter) => firstAt(parameter, (path) => numberAt(spec, path)));
  return cores && multipliers.reduce<number>((product, factor) => product * (factor ?? 1), cores);
}

function reportedGpus(capacity: Fields): Gpus | undefined {
  const gpuResource = Object.keys(capacity).find((resource) => resource.endsWith('/gpu'));
  const gpus = gpuResource && parseQuantity(capacity[gpuResource]);
  return gpus ? { gpus, gpuResource } : undefined;
}

/** What a machine of this template has. What its spec does not say comes from `status.capacity`. */
export function summariseTemplate(template: KubeObject): TemplateSummary {
  const provider = providerOf(refOf(template));
  const parameters = provider?.parameters ?? [];
  const spec = fieldsAt(template, ['spec', 'template', 'spec']) ?? {};
  const capacity = fieldsAt(template, ['status', 'capacity']) ?? {};
  const withRole = (role: Parameter['role']): Parameter | undefined =>
    parameters.find((parameter) => parameter.role === role);
  const text = (parameter?: Parameter): string | undefined =>
    firstAt(parameter, (path) => stringAt(spec, path));
  const bytes = (parameter?: Parameter): number | undefined =>
    firstAt(parameter, (path) => sizeInBytes(valueAt(spec, path), parameter?.storedAs ?? 'quantity'));
  const disk = provider?.ignoresDiskSize?.(spec) ? undefined : bytes(withRole('disk'));
  return {
    cpus: cpuCount(spec, parameters) ?? parseQuantity(capacity.cpu),
    memoryBytes: bytes(withRole('memory')) ?? parseQuantity(capacity.memory),
    diskBytes: disk ?? parseQuantity(capacity['ephemeral-storage'] ?? capacity.storage),
    ...(provider?.gpus?.(spec) ?? reportedGpus(capacity)),
    sizeName: text(withRole('sizeName')),
    image: text(withRole('image')),
  };
}

/** `4 vCPU · 16 GiB`, after the size's name where it has one. */
export function describeSize({ sizeName, cpus, memoryBytes, gpus }: TemplateSummary): string | undefined {
  const parts = [
    sizeName,
    cpus && `${cpus} vCPU`,
    memoryBytes && formatBytes(memoryBytes),
    gpus && `${gpus} GPU`,
  ];
  return parts.filter(Boolean).join(' · ') || undefined;
}

function describeValue(value: unknown, { storedAs, unit, control }: Partial<Parameter>): string {
  if (control === 'presence' && !(isFields(value) && Object.keys(value).length > 0))
    return value ? 'on' : 'off';
  if (value === undefined) return 'not set';
  const bytes = storedAs && sizeInBytes(value, storedAs);
  if (bytes) return formatBytes(bytes);
  if (typeof value === 'number' && unit) return `${value} ${unit}`;
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

/** One field of a template's spec in the words of the form, for a review. */
export function describeTemplateField(
  kind: GroupKind,
  path: Path,
  value: unknown,
): { label: string; text: string } {
  const dotted = formatPath(path);
  const parameter = providerOf(kind)?.parameters.find(({ paths }) => paths.map(formatPath).includes(dotted));
  return { label: parameter?.label ?? dotted, text: describeValue(value, parameter ?? {}) };
}
