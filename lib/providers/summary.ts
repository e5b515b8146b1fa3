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
} from '@/lib/base/path';
import { plainValue } from '@/lib/base/plain-value';
import { formatBytes, parseQuantity } from '@/lib/kube/quantity';
import type { Parameter, Provider } from './provider';
import { providerOf } from './registry';
import { paths } from './rules';
import { sizeInBytes } from './size';

/** What is left out is not known, except that a machine of a known size without `gpus` has none. */
export interface MachineSize {
  cpus?: number;
  memoryBytes?: number;
  diskBytes?: number;
  gpus?: number;
  gpuResource?: string;
  /** A flavor, instance type, sizing policy or host role. */
  sizeName?: string;
}

export interface TemplateSummary extends MachineSize {
  image?: string;
}

/** The first value that `read` finds at one of the parameter's paths. */
function firstAt<T>(
  parameter: Pick<Parameter, 'paths'> | undefined,
  read: (path: Path) => T | undefined,
): T | undefined {
  return parameter?.paths.map(read).find(Boolean);
}

/** Where the providers without a definition, and the objects behind MachinePools, usually name a size. */
const USUAL_SIZE_NAMES = paths(
  'instanceType',
  'machineType',
  'serverType',
  'vmSize',
  'flavor',
  'awsLaunchTemplate.instanceType',
  'template.vmSize',
);

function cpuCount(spec: Fields, provider: Provider | undefined): number | undefined {
  const [cores, ...multipliers] = (provider?.parameters ?? [])
    .filter(({ role }) => role === 'cpus')
    .map((parameter) => firstAt(parameter, (path) => numberAt(spec, path)));
  if (provider?.takesSizeFromImage && multipliers.includes(undefined)) return undefined;
  return cores && multipliers.reduce<number>((product, factor) => product * (factor ?? 1), cores);
}

/** From the `status.capacity` of a template or a node. */
export function sizeOfCapacity(capacity: Fields): MachineSize {
  const gpuResource = Object.keys(capacity).find(
    (resource) => resource.endsWith('/gpu') && parseQuantity(capacity[resource]),
  );
  return {
    cpus: parseQuantity(capacity.cpu),
    memoryBytes: parseQuantity(capacity.memory),
    diskBytes: parseQuantity(capacity['ephemeral-storage'] ?? capacity.storage),
    ...(gpuResource && { gpus: parseQuantity(capacity[gpuResource]), gpuResource }),
  };
}

/** The provider's object behind a MachinePool is no template, and describes its machines in its own `spec`. */
export function machineSpecOf(template: KubeObject): Fields {
  return (
    fieldsAt(template, template.kind.endsWith('Template') ? ['spec', 'template', 'spec'] : ['spec']) ?? {}
  );
}

/** What a machine of this template has. What its spec does not say comes from `status.capacity`. */
export function summariseTemplate(template: KubeObject): TemplateSummary {
  const provider = providerOf(refOf(template));
  const spec = machineSpecOf(template);
  const reported = sizeOfCapacity(fieldsAt(template, ['status', 'capacity']) ?? {});
  const withRole = (role: Parameter['role']): Parameter | undefined =>
    provider?.parameters.find((parameter) => parameter.role === role);
  const text = (parameter?: Pick<Parameter, 'paths'>): string | undefined =>
    firstAt(parameter, (path) => stringAt(spec, path) ?? numberAt(spec, path)?.toString());
  const bytes = (parameter?: Parameter): number | undefined =>
    firstAt(parameter, (path) => sizeInBytes(valueAt(spec, path), parameter?.storedAs ?? 'quantity'));
  const disk = provider?.ignoresDiskSize?.(spec) ? undefined : bytes(withRole('disk'));
  return {
    ...reported,
    cpus: cpuCount(spec, provider) ?? reported.cpus,
    memoryBytes: bytes(withRole('memory')) ?? reported.memoryBytes,
    diskBytes: disk ?? reported.diskBytes,
    ...provider?.gpus?.(spec),
    sizeName: text(provider ? withRole('sizeName') : { paths: USUAL_SIZE_NAMES }),
    image: text(withRole('image')),
  };
}

/** `4 vCPU · 16 GiB`, after the size's name where it has one. */
export function describeSize({ sizeName, cpus, memoryBytes, gpus }: MachineSize): string | undefined {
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
  const bytes = storedAs && sizeInBytes(value, storedAs);
  if (bytes) return formatBytes(bytes);
  if (typeof value === 'number' && unit) return `${value} ${unit}`;
  return plainValue(value);
}

/** One field of a template's spec in the words of the form, for a review. */
export function describeTemplateField(
  kind: GroupKind,
  path: Path,
  value: unknown,
): { label: string; text: string } {
  const dotted = formatPath(path);
  const parameter = providerOf(kind)?.parameters.find((each) => each.paths.map(formatPath).includes(dotted));
  return { label: parameter?.label ?? dotted, text: describeValue(value, parameter ?? {}) };
}
