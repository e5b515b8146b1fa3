import type { Fields, Path } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import type { TemplateWarning } from './warnings';

/** How a provider stores a size: as a whole number of a unit, or as a quantity such as `16Gi`. */
export type SizeUnit = 'MiB' | 'GiB' | 'quantity';

/** A field that the form shows first, under a plain label. */
export interface Parameter {
  label: string;
  help: string;
  /** Where versions of the provider keep it, relative to `spec.template.spec`. The live schema chooses. */
  paths: Path[];
  /** What it tells about a machine. The values of all `cpus` parameters multiply. */
  role?: 'cpus' | 'memory' | 'disk' | 'sizeName' | 'image';
  storedAs?: SizeUnit;
  /** Shown beside a count. Sizes are always shown in GiB. */
  unit?: string;
  /** Usual values of a field that takes any text. */
  suggestions?: string[];
  /** `presence` is an object that means "on" even when empty; `hostSelector` is a label selector. */
  control?: 'presence' | 'hostSelector';
}

export interface Gpus {
  gpus: number;
  gpuResource: string;
}

/** What a CRD's schema does not tell about a provider's machine templates. */
export interface Provider {
  name: string;
  /** The start of its kinds: `VSphere` for VSphereMachineTemplate and VSphereCluster. */
  kindPrefix: string;
  parameters: Parameter[];
  /** In the schema, but the controller's to set. */
  controllerFields?: Path[];
  nameLimit?: number;
  /** What else can choose the size, beside the parameters that have a role. */
  sizedBy?: Path[];
  /** A count of cores or sockets that is left out is that of the image, and not 1. */
  takesSizeFromImage?: boolean;
  /** What the provider's webhook or controller refuses. */
  problems?: (spec: Fields) => FieldProblem[];
  /** What it accepts, but will not do as it reads. */
  warnings?: (spec: Fields) => TemplateWarning[];
  gpus?: (spec: Fields) => Gpus | undefined;
  ignoresDiskSize?: (spec: Fields) => boolean;
}
