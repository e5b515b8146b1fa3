import { z } from 'zod';

const name = z.string().min(1);

const deletePodSchema = z.object({
  type: z.literal('delete-pod'),
  pod: z.object({ namespace: name, name }),
  /** The node that it holds up. A StatefulSet's new pod has the same name, and runs elsewhere. */
  node: name.optional(),
});

const skipDrainSchema = z.object({ type: z.literal('skip-drain'), machine: name });
const skipVolumeWaitSchema = z.object({ type: z.literal('skip-volume-wait'), machine: name });
const markOutOfServiceSchema = z.object({ type: z.literal('mark-out-of-service'), node: name });

export const REMEDY_CHANGES = [
  deletePodSchema,
  skipDrainSchema,
  skipVolumeWaitSchema,
  markOutOfServiceSchema,
] as const;

export type RemedyChange = z.infer<(typeof REMEDY_CHANGES)[number]>;
