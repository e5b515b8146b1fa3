/** Who is asking. Every read and write in server/ is made for one. */
export interface Caller {
  /** The holder of the launch token acts with the rights of the console's own kubeconfig. */
  kind: 'launch-token';
}
