/** Annotations with which a test, or anyone with kubectl, makes the simulators misbehave. */
export const SIMULATE = {
  /** On a Node: `True`, `False` or `Unknown`. Unknown also stops its kubelet. */
  nodeReady: 'sandbox.nodedeck.dev/ready',
  /** A label with which a Node registers: how many zonal volumes it can attach. */
  attachLimit: 'sandbox.nodedeck.dev/attach-limit',
  /** On a Machine or its infrastructure machine: a `Hold`. */
  hold: 'sandbox.nodedeck.dev/hold',
  /** On a Machine or its infrastructure machine: the message with which provisioning fails. */
  provisionError: 'sandbox.nodedeck.dev/provision-error',
  /** On a Machine: a time before which no controller sees `delete-machine`, as with a lagging cache. */
  markUnseenUntil: 'sandbox.nodedeck.dev/mark-unseen-until',
  /** On a pod, when it is created: a `PodBehaviour`. */
  pod: 'sandbox.nodedeck.dev/behaviour',
  /** On a pod: how many seconds it takes to stop. */
  terminationSeconds: 'sandbox.nodedeck.dev/termination-seconds',
  /** On a pod: the text of its log. */
  log: 'sandbox.nodedeck.dev/log',
};

/** The step before which the provider waits. */
export type Hold = 'provisioning' | 'joining' | 'deletion';

export type PodBehaviour = 'run' | 'unready' | 'crash' | 'image-pull' | 'complete' | 'fail' | 'ignore';
