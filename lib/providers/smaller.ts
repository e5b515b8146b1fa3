/** Smaller machines than a template makes, where the provider takes CPUs and memory as numbers. */
import { numberAt, valueAt, withValue, type Fields, type Path } from '@/lib/base/path';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Parameter } from './provider';
import { providerOf } from './registry';
import { sizeCodec, sizeInBytes } from './size';
import { machineSpecOf } from './summary';

/** The size is divided by `divisor`. `from` and `to` are parts of the template's spec. */
export interface Shrinking {
  divisor: number;
  from: Fields;
  to: Fields;
}

const DIVISORS = [2, 4, 8];

function smallerValue(spec: Fields, path: Path, { storedAs }: Parameter, divisor: number): unknown {
  if (!storedAs) {
    const count = (numberAt(spec, path) ?? NaN) / divisor;
    return Number.isInteger(count) ? count : undefined;
  }
  const read = sizeCodec(storedAs).parse(`${(sizeInBytes(valueAt(spec, path), storedAs) ?? 0) / divisor} B`);
  return 'value' in read ? read.value : undefined;
}

/** The first leaves the size as it is. */
export function shrinkings(template: KubeObject | undefined, role: 'cpus' | 'memory'): Shrinking[] {
  const unchanged = { divisor: 1, from: {}, to: {} };
  const spec = template ? machineSpecOf(template) : {};
  const parameter = template && providerOf(refOf(template))?.parameters.find((each) => each.role === role);
  const path = parameter?.paths.find((each) => valueAt(spec, each) !== undefined);
  if (!parameter || !path) return [unchanged];
  const smaller = DIVISORS.flatMap((divisor) => {
    const value = smallerValue(spec, path, parameter, divisor);
    return value
      ? { divisor, from: withValue({}, path, valueAt(spec, path)), to: withValue({}, path, value) }
      : [];
  });
  return [unchanged, ...smaller];
}
