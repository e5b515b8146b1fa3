/** The records of proposals, and how far each has come. The console keeps them in its own name. */
import { hash } from 'node:crypto';
import { noop } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { oncePer } from '@/lib/base/collections';
import { encodeStored, readStored } from '@/lib/base/stored';
import { hasComeTrue, PROPOSAL, type ProposalRecord } from '@/lib/features/git/record';
import { repositoryKey, requestUrl, type Repository } from '@/lib/features/git/repository';
import type { ProposalState } from '@/lib/features/git/view';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import { RequestError } from '@/lib/kube/listing';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { clientOn } from '@/server/fleet/client';
import type { Runtime } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { consoleClient, stateNamespaceOf } from '@/server/readers/operations';
import { forgeOf } from './files';
import type { PullRequest } from './forge';

const MOST_RECORDS = 200;
const KEPT_FOR_MS = 7 * 86_400_000;
/** Each open proposal that somebody looks at costs the forge a request this often. */
const ASKED_EVERY_MS = 10_000;

function refFor(runtime: Runtime, { repository, number }: ProposalRecord): ObjectRef {
  return {
    ...CONFIG_MAP,
    namespace: stateNamespaceOf(runtime),
    name: `nodedeck-proposal.${hash('sha256', repository).slice(0, 8)}.${number}`,
  };
}

const recordIn = ({ metadata }: KubeObject): ProposalRecord | undefined =>
  readStored(PROPOSAL, metadata.annotations);
const annotationsOf = (record: ProposalRecord): Record<string, string> => ({
  [PROPOSAL.key]: encodeStored(PROPOSAL, record),
});

function listObjects(runtime: Runtime): Promise<KubeObject[]> {
  return consoleClient(runtime).list(CONFIG_MAP, {
    namespace: stateNamespaceOf(runtime),
    labelSelector: PROPOSAL.key,
  });
}

/** The latest first. */
export async function listProposals(runtime: Runtime): Promise<ProposalRecord[]> {
  return (await listObjects(runtime))
    .flatMap((object) => recordIn(object) ?? [])
    .sort((a, b) => b.at.localeCompare(a.at));
}

/** A pull request that has a record keeps it. Old records make room. */
export async function storeProposal(runtime: Runtime, record: ProposalRecord): Promise<void> {
  const client = consoleClient(runtime);
  const { name, namespace, kind } = refFor(runtime, record);
  const metadata = { name, namespace, labels: { [PROPOSAL.key]: '' }, annotations: annotationsOf(record) };
  await client.create({ apiVersion: 'v1', kind, metadata }).catch((error: unknown) => {
    if (!isKubeError(error, 409)) throw error;
  });
  const latestFirst = (await listObjects(runtime)).sort((a, b) =>
    (b.metadata.creationTimestamp ?? '').localeCompare(a.metadata.creationTimestamp ?? ''),
  );
  for (const [index, object] of latestFirst.entries())
    if (index >= MOST_RECORDS || Date.now() - Date.parse(recordIn(object)?.ended?.at ?? '') > KEPT_FOR_MS)
      await client.delete(refOf(object), object.metadata.uid ?? '').catch(noop);
}

function repositoryOf(
  { settings }: Runtime,
  { repository }: Pick<ProposalRecord, 'repository'>,
): Repository | undefined {
  return settings.repositories.find(({ url }) => repositoryKey(url) === repository);
}

/** Made from the settings, so that a forged record cannot lead anywhere else. */
export function urlOf(runtime: Runtime, record: ProposalRecord): string | null {
  const repository = repositoryOf(runtime, record);
  return repository ? requestUrl(repository, record.number) : null;
}

const requestsOf = oncePer(
  (repository: Repository) =>
    new LRUCache<number, PullRequest>({
      max: MOST_RECORDS,
      ttl: ASKED_EVERY_MS,
      fetchMethod: (number) => forgeOf(repository).getRequest(number),
    }),
);

async function isApplied(runtime: Runtime, { cluster, outcomes }: ProposalRecord): Promise<boolean> {
  const session = { ...runtime, caller: { kind: 'console' } as const };
  const each = await Promise.all(
    outcomes.map(async (outcome) =>
      hasComeTrue(outcome, await clientOn(session, cluster, outcome.on).get(outcome.object)),
    ),
  );
  return each.every(Boolean);
}

/** An end is written down, since a later change may hide that this one was applied. */
export async function stateOf(runtime: Runtime, record: ProposalRecord): Promise<ProposalState> {
  if (record.ended) return record.ended.state;
  const repository = repositoryOf(runtime, record);
  if (!repository)
    throw new RequestError(`${record.repository} is no longer among the repositories of this console.`);
  const { state: asked } = await requestsOf(repository).forceFetch(record.number);
  const state = asked === 'merged' && (await isApplied(runtime, record)) ? 'applied' : asked;
  if ((state === 'applied' || state === 'closed') && !runtime.settings.readOnly) {
    const body = {
      metadata: { annotations: annotationsOf({ ...record, ended: { state, at: new Date().toISOString() } }) },
    };
    await consoleClient(runtime).patch(refFor(runtime, record), { type: 'merge', body }).catch(noop);
  }
  return state;
}
