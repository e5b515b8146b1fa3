/** What each remedy costs, in the same words beside its button and in its review. */
export const COSTS = {
  deletePod: 'The pod is stopped without asking any disruption budget, and its work in progress is lost.',
  deleteEndedPod: 'The pod has already ended, so only its status and its logs are lost.',
  removeFinalizers:
    'Its finalizers are removed, so the clean-up that they wait for never happens and may leave things behind.',
  skipDrain:
    'The pods still on the node die with the machine, without a graceful stop and whatever their budgets say.',
  skipVolumeWait:
    'The machine is destroyed with its volumes attached. Unwritten data is lost, and some providers delete attached disks with the machine.',
  markOutOfService:
    'Its pods are deleted by force and their volumes detached, so that they can start elsewhere. If the machine is in fact running, two copies can write to the same data and corrupt it.',
} as const;
