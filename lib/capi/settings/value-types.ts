/** The values of settings that are more than a number or a text. Times are in seconds. */
import { z } from 'zod';
import { taintSchema } from '@/lib/kube/taints';

export const STRATEGIES = ['RollingUpdate', 'OnDelete'] as const;
export const DELETE_ORDERS = ['Random', 'Newest', 'Oldest'] as const;
export const OPERATING_SYSTEMS = ['Linux', 'Windows'] as const;
export const PROPAGATIONS = ['Always', 'OnInitialization'] as const;

export const intOrPercentSchema = z.union([z.number(), z.string()]);

export const autoscalingRangeSchema = z.object({ min: z.number().nullable(), max: z.number().nullable() });

export const groupTaintSchema = taintSchema.extend({ propagation: z.enum(PROPAGATIONS) });

export const healthCheckSchema = z.object({
  name: z.string(),
  conditions: z.array(z.object({ type: z.string(), status: z.string(), timeout: z.number() })),
  startupTimeout: z.number().nullable(),
  maxUnhealthy: intOrPercentSchema.nullable(),
  unhealthyRange: z.string().nullable(),
});

export type AutoscalingRange = z.infer<typeof autoscalingRangeSchema>;
export type GroupTaint = z.infer<typeof groupTaintSchema>;
export type HealthCheck = z.infer<typeof healthCheckSchema>;
export type OperatingSystem = (typeof OPERATING_SYSTEMS)[number];
