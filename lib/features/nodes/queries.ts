import { z } from 'zod';
import { SEGMENTS } from '@/lib/capi/segment';
import { listQuerySchema } from '@/lib/kube/listing';

const flag = z.stringbool('Give true or false.').optional();

export const nodeQuerySchema = listQuerySchema.extend({
  group: z.string().optional(),
  version: z.string().optional(),
  zone: z.string().optional(),
  ready: flag,
  cordoned: flag,
  segment: z.enum(SEGMENTS).optional(),
  /** Also list the machines that have no node. */
  include: z.literal('machines').optional(),
});

export const oneNodeSchema = z.object({ node: z.string() });

export type OneNode = z.infer<typeof oneNodeSchema>;

export const nodeVolumesQuerySchema = listQuerySchema.extend(oneNodeSchema.shape);

export const oneMachineSchema = z.object({ machine: z.string() });
