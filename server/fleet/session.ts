import type { Caller } from '@/server/kube/caller';
import type { Settings } from '@/server/settings';
import type { Fleet } from './fleet';

/** What all requests of one console share. */
export interface Runtime {
  settings: Settings;
  fleet: Fleet;
}

/** The console, as one authenticated caller uses it. */
export interface Session extends Runtime {
  caller: Caller;
}
