import { sentenceFor, type Sentences } from '@/lib/base/kinded';
import type { TemplateWarning, TemplateWarnings } from './warnings';

export const TEMPLATE_WARNING_WORDING: Sentences<TemplateWarnings> = {
  'template/linked-clone-disk': () =>
    'A linked clone keeps the disk size of its VM template. Set cloneMode to fullClone for Disk to count.',
  'template/no-clone-mode': () =>
    'cloneMode is empty, so a VM template that has a snapshot gives linked clones, which keep its disk size. Set cloneMode to fullClone for Disk to count.',
  'template/too-few-cpus': ({ least }) => `vSphere machines get at least ${least} CPUs.`,
  'template/uneven-sockets': ({ cpus, coresPerSocket }) =>
    `${cpus} CPUs do not divide into sockets of ${coresPerSocket} cores. Change CPU or numCoresPerSocket.`,
  'template/flavor-id-wins': () =>
    'flavorID is set and wins over Flavor. Clear it under All fields for Flavor to count.',
  'image/other-version': ({ image, imageVersion, version }) =>
    `The name ${image} shows Kubernetes v${imageVersion}, but the group runs ${version}.`,
  'image/other-os': ({ image, clusterSystems }) =>
    `The name ${image} shows another OS than the rest of the cluster, which runs ${clusterSystems.join(' and ')}.`,
};

export function describeTemplateWarning(warning: TemplateWarning): string {
  return sentenceFor(TEMPLATE_WARNING_WORDING, warning);
}
