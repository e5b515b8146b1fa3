import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';
import { selectorSchema } from '@/lib/kube/selector-text';

export const groupFormQuerySchema = z.object({ group: z.string(), kind: z.string().optional() });

/** The selector is on the labels of the Clusters. */
export const fleetGroupQuerySchema = listQuerySchema.extend({ selector: selectorSchema.optional() });
