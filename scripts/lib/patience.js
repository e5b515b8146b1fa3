/** The factor for every time limit. Real controllers look at an object once a second, and at a drain every 20. */
export const PATIENCE = process.env.NODEDECK_SANDBOX_CLUSTER_API ? 4 : 1;
