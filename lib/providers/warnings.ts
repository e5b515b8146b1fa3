/** What a provider accepts, but will not do as it reads. */
import type { Kinded } from '@/lib/base/kinded';

export interface TemplateWarnings {
  'template/linked-clone-disk': Record<string, never>;
  'template/no-clone-mode': Record<string, never>;
  'template/too-few-cpus': { least: number };
  'template/uneven-sockets': { cpus: number; coresPerSocket: number };
  'template/flavor-id-wins': Record<string, never>;
  'image/other-version': { image: string; imageVersion: string; version: string };
  'image/other-os': { image: string; clusterSystems: string[] };
}

export type TemplateWarning = Kinded<TemplateWarnings>;
