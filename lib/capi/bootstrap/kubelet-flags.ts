/** Whether the kubelet starts with a flag. */
import { isFields, withValue, type Fields } from '@/lib/base/path';
import {
  KUBELET_FLAGS,
  NEWEST_KNOWN_MINOR,
  parseFlagValue,
  REMOVED_FLAGS,
  separatorOf,
} from '@/lib/capi/kubelet/flags';
import { mismatches, nearestName } from '@/lib/capi/kubelet/value-type';
import { inDomain, labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import { TAINT_EFFECTS } from '@/lib/kube/taints';
import { fatal, faultThatIs, type BootTarget, type Fault } from './fault';
import { withoutJinjaTags } from './jinja';

const KUBELET_LABELS =
  /^(kubernetes\.io\/(hostname|os|arch)|beta\.kubernetes\.io\/(os|arch|instance-type)|(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region))$/;

/** Of Kubernetes' own labels, a kubelet may give its node only a few. */
export function kubeletMaySet(key: string): boolean {
  const isIn = (domain: string): boolean => inDomain(key, domain);
  return (
    !['kubernetes.io', 'k8s.io'].some(isIn) ||
    ['kubelet.kubernetes.io', 'node.kubernetes.io'].some(isIn) ||
    KUBELET_LABELS.test(key)
  );
}

/** A variable of a shell or of envsubst, which a command fills in before kubeadm runs. */
const PLACEHOLDER = /\$\{\w+\}|\$[A-Z_]\w*/g;

function labelFaults(labels: Fields): Fault[] {
  return Object.entries(labels).flatMap(([key, text]) => {
    const value = String(text);
    if (labelKeyProblem(key) ?? labelValueProblem(value))
      return fatal('bootstrap/label-syntax', { key, value });
    return kubeletMaySet(key) ? [] : fatal('bootstrap/node-label', { key });
  });
}

/** `taint` is `key=value:Effect`, as the kubelet gets it. */
export function taintFaults(taint: string): Fault[] {
  const [, key = '', value = '', effect] = /^([^=:]*)(?:=([^=:]*))?:(\w+)$/.exec(taint) ?? [];
  const isValid =
    TAINT_EFFECTS.some((each) => each === effect) && !(labelKeyProblem(key) ?? labelValueProblem(value));
  return isValid ? [] : [fatal('bootstrap/taint', { taint })];
}

function nameFaults(flag: string, { minorVersion }: BootTarget): Fault[] {
  const minor = REMOVED_FLAGS.get(flag);
  if (minor === undefined) {
    const nearest = nearestName(flag, [...KUBELET_FLAGS.keys()]);
    return [
      faultThatIs((minorVersion ?? 0) <= NEWEST_KNOWN_MINOR)('bootstrap/flag-unknown', { flag, nearest }),
    ];
  }
  if (minorVersion !== undefined && minorVersion < minor) return [];
  return [faultThatIs(minorVersion !== undefined)('bootstrap/flag-removed', { flag, minor })];
}

/** The kubelet takes an underscore for a dash. */
const normalName = (flag: string): string => flag.replaceAll('_', '-');

/** systemd splits the kubelet's arguments at white space, and removes quotes. */
const asReceived = (value: string): string => value.trimEnd().replace(/"([^"]*)"|'([^']*)'/g, '$1$2');

export function flagFaults(name: string, stored: string, target: BootTarget): Fault[] {
  const flag = normalName(name);
  const { type } = KUBELET_FLAGS.get(flag) ?? {};
  if (!type) return nameFaults(flag, target);
  const filled = withoutJinjaTags(stored).replace(PLACEHOLDER, 'x');
  if (/\s/.test(filled.trimEnd().replace(/"[^"]*"|'[^']*'/g, '')))
    return [fatal('bootstrap/flag-space', { flag }, [], stored)];

  const text = asReceived(filled);
  if (flag === 'register-with-taints') return text ? text.split(',').flatMap(taintFaults) : [];
  const value = parseFlagValue(type, text, separatorOf(flag));
  if (flag === 'node-labels' && isFields(value)) return labelFaults(value);
  if (filled !== stored) return [];
  return mismatches(type, value).map((mismatch) =>
    mismatch.cause === 'value'
      ? fatal(
          'bootstrap/flag-value',
          { flag, entry: mismatch.path, expected: mismatch.expected },
          [],
          mismatch.value,
        )
      : fatal('bootstrap/setting-key', { setting: [flag, ...mismatch.path], nearest: mismatch.nearest }),
  );
}

/** The part of the kubelet's configuration that a flag sets. */
export function settingsOfFlag(name: string, stored: string): Fields {
  const flag = normalName(name);
  const { type, setting } = KUBELET_FLAGS.get(flag) ?? {};
  return type && setting
    ? withValue({}, setting, parseFlagValue(type, asReceived(stored), separatorOf(flag)))
    : {};
}
