import type { Runtime } from '@/server/runtime';
import type { Caller } from './caller';

/** The console, as one authenticated caller uses it. */
export interface Session extends Runtime {
  caller: Caller;
}
