/** Shows each user the part of a store that the cluster would show them itself. */
import { LRUCache } from 'lru-cache';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { ApiResource, GroupKind } from '@/lib/kube/object';
import { callerKey, type Caller, type User } from '@/server/kube/caller';
import type { AccessReviews, Question } from '@/server/kube/access-reviews';
import type { Discovery } from '@/server/kube/api';
import { errorMessage, isKubeError } from '@/server/kube/error';
import { resourceName } from '@/server/kube/paths';
import { waitAtMost } from '@/server/kube/waiting';
import { inBatches } from './scopes';
import {
  absentState,
  emptyCollection,
  partialState,
  type Collection,
  type Patience,
  type Store,
  type Watch,
} from './store';
import type { WatchStore } from './watch-store';

interface Parts {
  watches: WatchStore;
  discovery: Discovery;
  reviews: AccessReviews;
  /** How long what a user may see counts without being worked out again. */
  sightMs: number;
  /** Rejects for a user who may not see this cluster at all. */
  admit: (user: User) => Promise<void>;
}

/** A cluster that does not answer must not hold up what is known from another. */
const REVIEW_PATIENCE_MS = 2_000;

/** Each refusal is a request, and a line in the cluster's audit log. So many namespaces are asked about less often. */
const patienceAmong = (namespaces: number): number => (namespaces <= 10 ? 1 : Math.max(4, namespaces / 50));

const listing = ({ group, plural }: ApiResource, namespace?: string): Question => ({
  verb: 'list',
  group,
  resource: plural,
  namespace,
});

/** What one user may see of one kind: all of it, some namespaces, or nothing and why. */
type Sight = { all: true } | { namespaces: Set<string>; state: DataState } | { state: DataState };

const LOADING: Sight = { state: { status: 'loading' } };
const MOST_SIGHTS = 10_000;

export class AuthorisedStore implements Store {
  private readonly resources = new Map<string, ApiResource>();
  /** One page reads each kind many times in a row. */
  private readonly sights: LRUCache<string, Sight>;

  constructor(private readonly parts: Parts) {
    this.sights = new LRUCache({ max: MOST_SIGHTS, ttl: parts.sightMs, ttlResolution: 0 });
  }

  async read<Item, Index extends string = never>(
    caller: Caller,
    watch: Watch<Item, Index>,
    patience?: Patience,
  ): Promise<Collection<Item, Index>> {
    const { watches } = this.parts;
    if (caller.kind !== 'user') return watches.read(watch, patience);
    const key = `${watch.id} ${callerKey(caller)}`;
    const sight = this.sights.get(key) ?? (await this.awaitSight(key, caller, watch, patience));
    if ('all' in sight) return ownFault(await watches.read(watch, patience));
    if (!('namespaces' in sight)) return emptyCollection(sight.state);
    const { state, within } = await watches.read(watch, patience);
    if (state.status === 'loading') return emptyCollection({ status: 'loading' });
    if (!hasData(state)) return ownFault(emptyCollection(state));
    return { ...within(sight.namespaces), state: state.status === 'stale' ? state : sight.state };
  }

  /** Whether the user has lately been shown objects of this kind from one of these namespaces. */
  concerns(user: User, kind: GroupKind, namespaces: ReadonlySet<string | undefined>): boolean {
    const plural = this.resources.get(`${kind.group}/${kind.kind}`)?.plural;
    return this.parts.reviews
      .granted(user)
      .some(
        ({ verb, group, resource, namespace }) =>
          verb === 'list' &&
          group === kind.group &&
          resource === plural &&
          (!namespace || namespaces.has(namespace)),
      );
  }

  private async awaitSight<Item>(
    key: string,
    user: User,
    watch: Watch<Item>,
    patience?: Patience,
  ): Promise<Sight> {
    let sight: Sight = LOADING;
    const finding = this.findSight(user, watch, patience).then(
      (found) => {
        sight = found;
        if (found !== LOADING) this.sights.set(key, found);
      },
      (error: unknown) => {
        const reason = errorMessage(error);
        sight = {
          state: isKubeError(error, 403)
            ? { status: 'forbidden', reason }
            : { status: 'stale', since: null, reason },
        };
      },
    );
    await waitAtMost(REVIEW_PATIENCE_MS + (patience?.patienceMs ?? REVIEW_PATIENCE_MS), finding);
    return sight;
  }

  private async findSight<Item>(user: User, watch: Watch<Item>, patience?: Patience): Promise<Sight> {
    const { watches, discovery, reviews, admit } = this.parts;
    await admit(user);
    const { group, kind } = watch.kind;
    const resource = (await discovery.resources()).find((each) => each.group === group && each.kind === kind);
    if (!resource) return { state: absentState(watch.kind) };
    this.resources.set(`${group}/${kind}`, resource);

    const refusal: DataState = {
      status: 'forbidden',
      reason: `No permission to list ${resourceName(resource)}.`,
    };
    if (await reviews.allows(user, listing(resource))) return { all: true };
    if (!resource.namespaced) return { state: refusal };

    const { state, namespaces } = await watches.read(watch, patience);
    if (state.status === 'loading') return LOADING;
    // Where the user may list other kinds, having none of this one is an empty list rather than a refusal.
    const candidates = [
      ...new Set([...namespaces(), ...reviews.granted(user).flatMap(({ namespace }) => namespace ?? [])]),
    ].sort();
    const allowed = new Set<string>();
    await inBatches(candidates, async (namespace) => {
      if (await reviews.allows(user, listing(resource, namespace), patienceAmong(candidates.length)))
        allowed.add(namespace);
    });
    if (allowed.size === 0) return { state: refusal };
    return { namespaces: allowed, state: partialState(resource, [...allowed].sort()) };
  }
}

function ownFault<Item, Index extends string>(collection: Collection<Item, Index>): Collection<Item, Index> {
  const { state } = collection;
  return state.status === 'forbidden'
    ? emptyCollection({ ...state, reason: `Nodedeck's own account lacks a right. ${state.reason}` })
    : collection;
}
