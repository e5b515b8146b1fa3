/** What can be wrong with a bootstrap configuration. An API server's dry run lets all of it through. */
import type { Kinded } from '@/lib/base/kinded';
import type { Path } from '@/lib/base/path';
import type { ValueType } from '@/lib/capi/kubelet/value-type';
import type { OperatingSystem } from '@/lib/capi/settings/value-types';

export interface BootstrapFaults {
  // Files. `file` is the path on the machine.
  'bootstrap/file-indent': { file: string };
  'bootstrap/file-character': { file: string; codePoint: number };
  'bootstrap/file-altered': { file: string };
  'bootstrap/file-base64': { file: string };
  'bootstrap/file-path': { file: string };
  'bootstrap/file-mode': { file: string };
  'bootstrap/file-mode-missing': { file: string };
  'bootstrap/owner-too-early': { file: string; owner: string };
  'bootstrap/owner-is-number': { file: string; owner: string };
  'bootstrap/owner-unknown': { file: string; owner: string };

  // The user data as a whole.
  'bootstrap/needs-quotes': { field: Path };
  'bootstrap/jinja-syntax': { excerpt: string };
  'bootstrap/jinja-variable': { variable: string };
  'bootstrap/default-login': object;
  'bootstrap/linux-path': { file: string };
  'bootstrap/linux-script': { script: string };

  // kubeadm's patches.
  'bootstrap/patch-name': { file: string };
  'bootstrap/patch-syntax': { file: string; line: number };
  'bootstrap/patches-missing': { directory: string };

  // The kubelet's flags.
  'bootstrap/flag-unknown': { flag: string; nearest?: string };
  'bootstrap/flag-removed': { flag: string; minor: number };
  'bootstrap/flag-space': { flag: string };
  'bootstrap/flag-value': { flag: string; entry: Path; expected: ValueType };
  'bootstrap/node-label': { key: string };
  'bootstrap/label-syntax': { key: string; value: string };
  'bootstrap/taint': { taint: string };
  'bootstrap/taints-replaced': { taints: string[] };

  // The kubelet's settings.
  'bootstrap/setting-unknown': { setting: Path; nearest?: string };
  'bootstrap/setting-key': { setting: Path; nearest?: string };
  'bootstrap/setting-value': { setting: Path; expected: ValueType };
  'bootstrap/setting-needs': { setting: Path; needs: Path };
  'bootstrap/setting-excludes': { setting: Path; other: Path };
  'bootstrap/setting-order': { setting: Path; longer: Path };
  'bootstrap/image-collection': { high: number; low: number };
  'bootstrap/parallel-pulls': { most: number };
}

export type Fault = Kinded<BootstrapFaults> & {
  /** Whether it surely keeps a machine from joining, or its owner from logging in. */
  fatal: boolean;
  /** Its place in what was checked. */
  path: Path;
  /** The value at fault, which tells whether an edit has touched it. It may be a secret, so no review gets it. */
  source?: unknown;
};

/** What a configuration is to run on. */
export interface BootTarget {
  os: OperatingSystem;
  /** Of Kubernetes, where it is known. */
  minorVersion?: number;
}

type MakeFault = <Kind extends keyof BootstrapFaults>(
  kind: Kind,
  params: BootstrapFaults[Kind],
  path?: Path,
  source?: unknown,
) => Fault;

export function faultThatIs(isFatal: boolean): MakeFault {
  return (kind, params, path = [], source) => ({ kind, params, fatal: isFatal, path, source }) as Fault;
}

export const fatal = faultThatIs(true);
export const doubtful = faultThatIs(false);

/** Places the faults of a part inside the whole. */
export function within(parent: Path, faults: Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, path: [...parent, ...fault.path] }));
}
