/** Names the folder with Cluster API's own managers. */
export const FOLDER_VARIABLE = 'NODEDECK_SANDBOX_CLUSTER_API';

/** The factor for every time limit. Real controllers look at an object once a second, and at a drain every 20. */
export const PATIENCE = process.env[FOLDER_VARIABLE] ? 4 : 1;
