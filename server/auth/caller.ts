/** Who is asking. Every read and write in server/ is made for one. */
export interface Caller {
  /** The holder of the launch token, and whoever runs a subcommand, act with the rights of the kubeconfig. */
  kind: 'launch-token' | 'command-line';
}
