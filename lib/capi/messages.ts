/** Reads the messages of Cluster API's conditions. What is not understood is left out, never guessed at. */

export interface HeldPod {
  namespace: string;
  name: string;
  why: 'budget' | 'refused' | 'completion' | 'stopping';
  /** In the pod's namespace. */
  budget?: string;
}

/** The lines of a message that start with "* ". */
export function bulletsOf(message = ''): string[] {
  return [...message.matchAll(/^\* (.+)$/gm)].map(([, line = '']) => line);
}

/** "a, b, ... (2 more)" gives a and b. */
function namesIn(list: string): string[] {
  return list.split(', ').filter((name) => !name.startsWith('...'));
}

const HOLDS: [prefix: string, why: HeldPod['why']][] = [
  ["cannot evict pod as it would violate the pod's disruption budget", 'budget'],
  ['failed to evict Pod', 'refused'],
  ['waiting for completion', 'completion'],
  ['deletionTimestamp set', 'stopping'],
];

/** The pods that a drain waits for. Cluster API names at most three for each reason. */
export function heldPodsIn(message: string | undefined): HeldPod[] {
  return bulletsOf(message).flatMap((line) => {
    const [, list = '', text = ''] = /^Pods? (.+?): (.+)$/.exec(line) ?? [];
    const why = HOLDS.find(([prefix]) => text.startsWith(prefix))?.[1];
    const budget = /The disruption budget (\S+) /.exec(text)?.[1];
    return namesIn(list).flatMap((key) => {
      const [namespace, name] = key.split('/');
      return why && namespace && name ? { namespace, name, why, budget } : [];
    });
  });
}

/** The claims and volumes that are still attached. */
export function volumesIn(message: string | undefined): string[] {
  return bulletsOf(message).flatMap((line) => namesIn(/: (.+)$/.exec(line)?.[1] ?? '...'));
}

export function preflightChecksIn(message = ''): string[] {
  return [...message.matchAll(/\("(\w+)" preflight check failed\)/g)].map(([, name = '']) => name);
}
