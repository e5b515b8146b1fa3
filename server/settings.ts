import { z } from 'zod';
import { repositorySchema } from '@/lib/features/git/repository';

const oidcSchema = z.object({
  issuer: z.string(),
  clientId: z.string(),
  clientSecret: z.string(),
  sessionSecret: z.string(),
  /** Empty for the usual ones that the provider supports. */
  scopes: z.array(z.string()),
  usernameClaim: z.string(),
  usernamePrefix: z.string(),
  groupsClaim: z.string(),
  groupsPrefix: z.string(),
});

export type OidcSettings = z.infer<typeof oidcSchema>;

export const settingsSchema = z.object({
  /** Absolute paths, merged as kubectl merges them. Empty inside a pod, which uses its ServiceAccount. */
  kubeconfigFiles: z.array(z.string()),
  context: z.string().optional(),
  /** Limits Cluster API objects to one namespace. */
  namespace: z.string().optional(),
  /** Context names by `NS/NAME` of the cluster that each reaches. */
  workloadContexts: z.record(z.string(), z.string()).default({}),
  /** Where operations are kept. By default `namespace`, else that of the context. */
  stateNamespace: z.string().optional(),
  /** Holds the key that signs operations, where there is no session secret. */
  stateFolder: z.string().optional(),
  approvalTerm: z.number().default(7 * 86_400),
  timeline: z.boolean().default(false),
  timelineDays: z.number().default(30),
  repositories: z.array(repositorySchema).default([]),
  port: z.number(),
  token: z.string().min(1),
  /** With this, people sign in, and the token opens nothing. */
  oidc: oidcSchema.optional(),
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
