import { oncePer } from '@/lib/base/collections';

/** Someone who has signed in, by the names that Kubernetes knows them by. */
export interface User {
  kind: 'user';
  username: string;
  groups: string[];
}

/**
 * Who is asking. Every read and write in server/ is made for one. The holder of the launch token, whoever runs a
 * subcommand, and the console itself act with the rights of the kubeconfig.
 */
export type Caller = User | { kind: 'launch-token' | 'command-line' | 'console' };

/** Every read of a store asks for it, and a person may be in hundreds of groups. */
export const callerKey = oncePer((caller: Caller): string =>
  caller.kind === 'user' ? JSON.stringify([caller.username, caller.groups]) : caller.kind,
);
