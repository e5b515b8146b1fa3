/** Whether the kubelet starts with a configuration. Its rules are in pkg/kubelet/apis/config/validation. */
import { fieldsAt, listAt, numberAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import { effectiveAt, type Platform } from '@/lib/capi/kubelet/fields';
import { KUBELET_CONFIGURATION } from '@/lib/capi/kubelet/schema';
import { mismatches } from '@/lib/capi/kubelet/value-type';
import { parseDuration } from '@/lib/kube/duration';
import { parseQuantity } from '@/lib/kube/quantity';
import { doubtful, fatal, type Fault } from './fault';

/** Names, types and choices, which can be judged in a part of the configuration, such as one patch. */
export function settingFaults(config: unknown): Fault[] {
  return mismatches(KUBELET_CONFIGURATION, config).map((mismatch) => {
    const { path: setting } = mismatch;
    if (mismatch.cause === 'value')
      return fatal(
        'bootstrap/setting-value',
        { setting, expected: mismatch.expected },
        setting,
        mismatch.value,
      );
    const params = { setting, nearest: mismatch.nearest };
    return mismatch.cause === 'unknown-key'
      ? fatal('bootstrap/setting-key', params, setting)
      : doubtful('bootstrap/setting-unknown', params, setting);
  });
}

function imageCollection(config: Fields, platform: Platform): Fault[] {
  const paths = [['imageGCHighThresholdPercent'], ['imageGCLowThresholdPercent']];
  const [high = NaN, low = NaN] = paths.map((path) => Number(effectiveAt(config, path, platform)));
  const path = paths.find((each) => valueAt(config, each) !== undefined);
  return low >= high ? [fatal('bootstrap/image-collection', { high, low }, path)] : [];
}

function durations(config: Fields): Fault[] {
  const seconds = (name: string): number => parseDuration(stringAt(config, [name]) ?? '') ?? 0;
  const outOfOrder = (shorter: string, longer: string, given: string): Fault =>
    fatal('bootstrap/setting-order', { setting: [shorter], longer: [longer] }, [given]);
  const [critical, total] = ['shutdownGracePeriodCriticalPods', 'shutdownGracePeriod'];
  const [youngest, oldest] = ['imageMinimumGCAge', 'imageMaximumGCAge'];
  const collectsEarly = seconds(oldest) > 0 && seconds(oldest) <= (seconds(youngest) || 120);
  return [
    ...(seconds(critical) > seconds(total) ? [outOfOrder(critical, total, critical)] : []),
    ...(collectsEarly ? [outOfOrder(youngest, oldest, oldest)] : []),
  ];
}

function parallelPulls(config: Fields): Fault[] {
  const most = numberAt(config, ['maxParallelImagePulls']) ?? 1;
  const isSerial = config.serializeImagePulls === true;
  return most > 1 && isSerial ? [fatal('bootstrap/parallel-pulls', { most }, ['maxParallelImagePulls'])] : [];
}

function companions(config: Fields, platform: Platform): Fault[] {
  const has = (path: Path): boolean => !!valueAt(config, path);
  const needs = (setting: Path, other: Path, make = fatal): Fault[] =>
    has(other) ? [] : [make('bootstrap/setting-needs', { setting, needs: other }, setting)];
  const excludes = (setting: Path, other: Path): Fault[] =>
    has(setting) && has(other) ? [fatal('bootstrap/setting-excludes', { setting, other }, setting)] : [];
  const enforces = (reserve: string): boolean =>
    listAt(config, ['enforceNodeAllocatable']).some((item) => String(item).startsWith(`${reserve}-reserved`));
  const reservesCpu =
    has(['reservedSystemCPUs']) ||
    ['systemReserved', 'kubeReserved'].some((name) =>
      parseQuantity(effectiveAt(config, [name, 'cpu'], platform)),
    );
  // OpenShift's own configuration names a cgroup for the system.
  const reserves = platform === 'kubeadm' ? ['system', 'kube'] : ['kube'];
  return [
    ...Object.keys(fieldsAt(config, ['evictionSoft']) ?? {}).flatMap((signal) =>
      needs(['evictionSoft', signal], ['evictionSoftGracePeriod', signal]),
    ),
    ...reserves.flatMap((reserve) => [
      ...(enforces(reserve) ? needs(['enforceNodeAllocatable'], [`${reserve}ReservedCgroup`]) : []),
      ...excludes(['reservedSystemCPUs'], [`${reserve}ReservedCgroup`]),
    ]),
    // An image may bring reserves of its own.
    ...(config.cpuManagerPolicy === 'static' && !reservesCpu
      ? needs(['cpuManagerPolicy'], ['reservedSystemCPUs'], doubtful)
      : []),
    ...(config.memoryManagerPolicy === 'Static'
      ? needs(['memoryManagerPolicy'], ['reservedMemory'], doubtful)
      : []),
  ];
}

/** Settings that are each valid, and do not go together. This takes the whole configuration. */
export function combinationFaults(config: Fields, platform: Platform): Fault[] {
  if (settingFaults(config).some((fault) => fault.fatal)) return [];
  return [imageCollection, durations, parallelPulls, companions].flatMap((rule) => rule(config, platform));
}

export function kubeletConfigFaults(config: Fields, platform: Platform): Fault[] {
  return [...settingFaults(config), ...combinationFaults(config, platform)];
}
