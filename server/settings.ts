import { z } from 'zod';

export const settingsSchema = z.object({
  /** Absolute paths, merged as kubectl merges them. Empty inside a pod, which uses its ServiceAccount. */
  kubeconfigFiles: z.array(z.string()),
  context: z.string().optional(),
  /** Limits Cluster API objects to one namespace. */
  namespace: z.string().optional(),
  /** Context names by `NS/NAME` of the cluster that each reaches. */
  workloadContexts: z.record(z.string(), z.string()).default({}),
  port: z.number(),
  token: z.string().min(1),
  publicUrl: z.string().optional(),
  allowedHosts: z.array(z.string()).default([]),
  readOnly: z.boolean().default(false),
  providerCatalogs: z.boolean().default(false),
  maxWorkerNodes: z.number().optional(),
  maxWorkerVcpus: z.number().optional(),
  limitContact: z.string().optional(),
});

/** What the command line resolved. */
export type Settings = z.infer<typeof settingsSchema>;
