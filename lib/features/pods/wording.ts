/** What the console says of a pod where Kubernetes gives no reason and no message of its own. */
export function describeDeletion(finalizers: string[]): { reason: string; message: string } {
  return {
    reason: 'Being deleted',
    message:
      finalizers.length > 0
        ? `It stays until its containers have stopped and these finalizers are removed: ${finalizers.join(', ')}.`
        : "It stays until its node's kubelet reports that the containers have stopped.",
  };
}

export const NOT_READY = {
  reason: 'Not ready',
  message: 'It runs, but has not passed its startup or readiness probe.',
};
