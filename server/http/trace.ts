/** Notes all that a query's answer depends on, which tells for whom else and for how long it holds. */
import type { Connection } from '@/server/fleet/connection';
import type { Fleet } from '@/server/fleet/fleet';
import type { Session } from '@/server/fleet/session';
import type { Collection } from '@/server/store/store';

type Shown = Pick<Collection<unknown>, 'state' | 'onlyIn' | 'isCurrent'>;

export interface Trace {
  reads: { collection: Shown; repeat(session: Session): Promise<Shown> }[];
  askedApiServer: boolean;
  /** Whether the query looked at who is asking, other than by handing the caller to a store. */
  isPersonal: boolean;
}

export function traced(session: Session): { session: Session; trace: Trace } {
  const trace: Trace = { reads: [], askedApiServer: false, isPersonal: false };
  const caller = new Proxy(session.caller, {
    get(target, property) {
      trace.isPersonal = true;
      return Reflect.get(target, property) as unknown;
    },
  });

  function tracedConnection(connectionOf: (fleet: Fleet) => Connection): Connection {
    const { api, store } = connectionOf(session.fleet);
    return {
      api: {
        discovery: api.discovery,
        as(asker) {
          trace.askedApiServer = true;
          return api.as(asker);
        },
      },
      store: {
        async read(reader, watch, patience) {
          const readerIn = (each: Session): Session['caller'] => (reader === caller ? each.caller : reader);
          const collection = await store.read(readerIn(session), watch, patience);
          trace.reads.push({
            collection,
            repeat: (other) => connectionOf(other.fleet).store.read(readerIn(other), watch, patience),
          });
          return collection;
        },
      },
    };
  }

  const fleet: Fleet = {
    ...session.fleet,
    management: tracedConnection(({ management }) => management),
    workload: (cluster) => tracedConnection((each) => each.workload(cluster)),
  };
  return { session: { ...session, fleet, caller }, trace };
}
