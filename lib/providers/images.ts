/** What the name of an image tells: `ubuntu-2404-kube-v1.34.3` is Ubuntu 24.04 for Kubernetes 1.34.3. */
import { uniq } from 'es-toolkit';
import { compareNames } from '@/lib/base/text';
import { normaliseVersion } from '@/lib/kube/version';
import type { TemplateWarning } from './warnings';

/** `value` is what the template stores. Where that is an ID, `label` is the image's name. */
export interface ImageOption {
  value: string;
  label?: string;
  /** The Kubernetes version that the platform says it was prepared for, which counts for more than its name. */
  version?: string;
}

export function imageName(image: string, images: ImageOption[]): string {
  return images.find(({ value }) => value === image)?.label ?? image;
}

// Two-digit minors from 1.10 on, so that "centos-7.1" and "build-1.2" are not taken for Kubernetes.
const KUBERNETES_VERSION = /(?<![\d.])v?1([._-])([1-9]\d)(?:\1(\d{1,2}))?(?!\d)/g;
const OPERATING_SYSTEM =
  /(?<![a-z])(ubuntu|debian|centos|rhel|rocky|alma|oracle|flatcar|photon|talos|bottlerocket|fedora|sles|opensuse|windows|astra|red-?os|alt)(?:[-_ ]?linux)?(?![a-z])/;

/** How a rebuild of the same image is numbered: `-r2`, `-build7`, `-20260105`. */
const REVISION = /([-_.](r|rev|b|build|v)?\d+)+$/i;

interface NamedVersion {
  minor: string;
  patch?: string;
  /** The name without the version, and without the revision at its end. */
  family: string;
  /** The name with another version in the place of this one, spelled alike. */
  renamed(version: NamedVersion): string;
}

function versionIn(name: string): NamedVersion | undefined {
  const matches = [...name.matchAll(KUBERNETES_VERSION)];
  const marked = matches.find((match) => /(kube(rnetes)?|k8s)[-_. ]?$/i.test(name.slice(0, match.index)));
  // Without a marker only dots count, as dashes also join dates and the parts of an ID.
  const match = marked ?? matches.findLast(([, separator]) => separator === '.');
  if (!match) return undefined;
  const [spelled, separator = '.', minor, patch] = match;
  const [head, tail] = [name.slice(0, match.index), name.slice(match.index + spelled.length)];
  return {
    minor: `1.${minor}`,
    patch,
    family: head + tail.replace(REVISION, ''),
    renamed(other) {
      const parts = [...other.minor.split('.'), ...(patch && other.patch ? [other.patch] : [])];
      return `${head}${spelled.startsWith('v') ? 'v' : ''}${parts.join(separator)}${tail}`;
    },
  };
}

function agrees(image: NamedVersion, wanted: NamedVersion): boolean {
  return image.minor === wanted.minor && (!image.patch || !wanted.patch || image.patch === wanted.patch);
}

function systemIn(name: string): string | undefined {
  return OPERATING_SYSTEM.exec(name.toLowerCase())?.[1]?.replace('-', '');
}

export function imageWarnings(
  image: string,
  { version, otherImages }: { version?: string; otherImages: string[] },
): TemplateWarning[] {
  const warnings: TemplateWarning[] = [];
  const named = versionIn(image);
  const wanted = versionIn(version ?? '');
  if (version && named && wanted && !agrees(named, wanted)) {
    const imageVersion = [named.minor, named.patch].filter(Boolean).join('.');
    warnings.push({ kind: 'image/other-version', params: { image, imageVersion, version } });
  }
  const system = systemIn(image);
  const others = uniq(otherImages.flatMap((other) => systemIn(other) ?? []));
  if (system && others.length > 0 && !others.includes(system)) {
    warnings.push({ kind: 'image/other-os', params: { image, clusterSystems: others } });
  }
  return warnings;
}

/** The image that was prepared for `version`, or else the one that is named like `current`, but for `version`. */
export function proposeImage(current: string, version: string, images: ImageOption[]): string | undefined {
  const prepared = images.find((image) => image.version && normaliseVersion(image.version) === version);
  if (prepared) return prepared.value;
  const from = versionIn(imageName(current, images));
  const wanted = versionIn(version);
  if (!from || !wanted || agrees(from, wanted)) return undefined;
  const fitting = images.flatMap(({ value, label = value }) => {
    const named = versionIn(label);
    return named?.family === from.family && agrees(named, wanted)
      ? [{ value, label, patch: named.patch }]
      : [];
  });
  const newestFirst = fitting.sort((a, b) => compareNames(b.label, a.label));
  return (newestFirst.find(({ patch }) => patch) ?? newestFirst[0])?.value;
}

/** What the image for `version` would be called. Nothing if `current` names no version, or that one. */
export function guessImage(current: string, version: string): string | undefined {
  const [from, wanted] = [versionIn(current), versionIn(version)];
  return from && wanted && !agrees(from, wanted) ? from.renamed(wanted) : undefined;
}

/** The full Kubernetes version that an image was prepared for, as far as it tells. */
export function versionOfImage({ value, label = value, version }: ImageOption): string | undefined {
  const named = versionIn(label);
  return normaliseVersion(version ?? (named?.patch ? `${named.minor}.${named.patch}` : ''));
}
