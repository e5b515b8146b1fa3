/** Shows each user the part of a store that the cluster would show them itself. */
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { ApiResource, GroupKind } from '@/lib/kube/object';
import type { Caller, User } from '@/server/kube/caller';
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
  /** Rejects for a user who may not see this cluster at all. */
  admit: (user: User) => Promise<void>;
}

/** A cluster that does not answer must not hold up what is known from another. */
const REVIEW_PATIENCE_MS = 2_000;
/** With more namespaces than this, refusals are asked again less often. */
const FEW_NAMESPACES = 50;

const listing = ({ group, plural }: ApiResource, namespace?: string): Question => ({
  verb: 'list',
  group,
  resource: plural,
  namespace,
});

export class AuthorisedStore implements Store {
  private readonly resources = new Map<string, ApiResource>();

  constructor(private readonly parts: Parts) {}

  async read<Item, Index extends string = never>(
    caller: Caller,
    watch: Watch<Item, Index>,
    patience?: Patience,
  ): Promise<Collection<Item, Index>> {
    if (caller.kind !== 'user') return this.parts.watches.read(watch, patience);
    let answer = emptyCollection<Item, Index>({ status: 'loading' });
    const reading = this.readFor(caller, watch, patience).then(
      (collection) => (answer = collection),
      (error: unknown) => {
        const reason = errorMessage(error);
        answer = emptyCollection(
          isKubeError(error, 403)
            ? { status: 'forbidden', reason }
            : { status: 'stale', since: null, reason },
        );
      },
    );
    await waitAtMost(REVIEW_PATIENCE_MS + (patience?.patienceMs ?? REVIEW_PATIENCE_MS), reading);
    return answer;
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

  private async readFor<Item, Index extends string>(
    user: User,
    watch: Watch<Item, Index>,
    patience?: Patience,
  ): Promise<Collection<Item, Index>> {
    const { watches, discovery, reviews, admit } = this.parts;
    await admit(user);
    const { group, kind } = watch.kind;
    const resource = (await discovery.resources()).find((each) => each.group === group && each.kind === kind);
    if (!resource) return emptyCollection(absentState(watch.kind));
    this.resources.set(`${group}/${kind}`, resource);

    const refusal: DataState = {
      status: 'forbidden',
      reason: `No permission to list ${resourceName(resource)}.`,
    };
    if (await reviews.allows(user, listing(resource))) return ownFault(await watches.read(watch, patience));
    if (!resource.namespaced) return emptyCollection(refusal);

    const { state, namespaces, within } = await watches.read(watch, patience);
    if (state.status === 'loading') return emptyCollection({ status: 'loading' });
    // Where the user may list other kinds, having none of this one is an empty list rather than a refusal.
    const candidates = [
      ...new Set([...namespaces(), ...reviews.granted(user).flatMap(({ namespace }) => namespace ?? [])]),
    ].sort();
    const allowed = new Set<string>();
    await inBatches(candidates, async (namespace) => {
      if (
        await reviews.allows(
          user,
          listing(resource, namespace),
          Math.ceil(candidates.length / FEW_NAMESPACES),
        )
      )
        allowed.add(namespace);
    });
    if (allowed.size === 0) return emptyCollection(refusal);
    if (!hasData(state)) return ownFault(emptyCollection(state));
    return {
      ...within(allowed),
      state: state.status === 'stale' ? state : partialState(resource, [...allowed].sort()),
    };
  }
}

function ownFault<Item, Index extends string>(collection: Collection<Item, Index>): Collection<Item, Index> {
  const { state } = collection;
  return state.status === 'forbidden'
    ? emptyCollection({ ...state, reason: `Nodedeck's own account lacks a right. ${state.reason}` })
    : collection;
}
