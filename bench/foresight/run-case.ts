/** One case, from an empty namespace to what its change did. */
import type { PreviewRequest } from '@/lib/api/changes';
import { describeFinding } from '@/lib/api/wording';
import type { KubeObject } from '@/lib/kube/object';
import { isBlocker } from '@/lib/plan/finding';
import { messageOf } from '@/sandbox/log';
import { applyChange } from '@/server/changes/apply';
import { reviewData } from '@/server/changes/preview';
import type { Session } from '@/server/fleet/session';
import { readGroupForm } from '@/server/queries/groups/form';
import type { Stored } from '@/testing/admin-client';
import type { Case } from './cases/case';
import { CHANGES, type PreparedChange } from './cases/changes';
import { follow } from './referee/follow';
import { type Observation, observe } from './referee/outcome';
import { CaseWatcher } from './referee/watcher';
import type { FinishedCase, SavedCase } from './saved/folder';
import { type SavedApi, savedSession } from './saved/session';
import { arrange, type Arranged, clearAway } from './setup/arrange';
import type { Said } from './verdict';
import type { World } from './world';

export interface Bench {
  world: World;
  session: Session;
  api: SavedApi;
}

type Applied = Omit<FinishedCase, 'testCase' | 'outcome'> & {
  before: Observation;
  expected: Omit<PreparedChange, 'change'>;
};

const MOST_REVIEWS = 5;

/** As an operator would: read the review, give its consents, apply, and read again if the cluster has moved on. */
async function reviewAndApply(session: Session, request: PreviewRequest): Promise<Said> {
  for (let reviews = 0; reviews < MOST_REVIEWS; reviews++) {
    const review = await reviewData(session, request);
    const { id, digest, confirmName: typedName, consents, findings, dryRun, effects, foresight } = review;
    const blockers = [...findings, ...dryRun.findings].filter(isBlocker);
    if (blockers.length > 0) throw new Error(blockers.map(describeFinding).join(' '));
    const accepted = consents.map(({ kind }) => kind);
    const result = await applyChange(session, { ...request, id, digest, typedName, accepted });
    if (result.status === 'applied') return { effects, foresight };
    if (result.status === 'failed') throw new Error(result.message);
  }
  throw new Error('Each attempt to apply gave a new review.');
}

async function prepare(
  { world, api }: Bench,
  testCase: Case,
  arranged: Arranged,
  objects: Stored[],
): Promise<PreparedChange> {
  const form = await readGroupForm(savedSession(api, objects as KubeObject[]), world.cluster, {
    group: testCase.name,
  });
  let choice = testCase.variant;
  return CHANGES[testCase.changeName].prepare({
    ...arranged,
    testCase,
    values: form.values,
    stored: (kind, name) =>
      objects.find(
        (each) => each.kind === kind && (name ?? each.metadata.name) === each.metadata.name,
      ) as Stored,
    pick(...options) {
      choice = Math.floor(choice / 3);
      return options[choice % options.length] ?? options[0];
    },
  });
}

async function play(bench: Bench, testCase: Case, watcher: CaseWatcher): Promise<FinishedCase> {
  const { world, session } = bench;
  const { cluster } = world;
  const arranged = await arrange(watcher, testCase);
  async function change(): Promise<Applied> {
    const [objects, before, reviewedAt] = [
      world.sliceOf(testCase.name),
      observe(world, testCase.name),
      Date.now(),
    ] as const;
    const { change, ...expected } = await prepare(bench, testCase, arranged, objects);
    watcher.log(`CHANGE ${testCase.changeName}`);
    const request = { cluster, change };
    return {
      request,
      objects: objects as KubeObject[],
      before,
      reviewedAt,
      expected,
      said: await reviewAndApply(session, request),
    };
  }
  const { before, expected, ...applied } = await (testCase.fromClass ? world.alone(change) : change());
  const cancelDrain = (): Promise<unknown> =>
    reviewAndApply(session, { cluster, change: { type: 'cancel-drain', nodes: [arranged.node] } });
  const outcome = await follow(watcher, { ...expected, ...arranged, testCase, before, cancelDrain });
  return { testCase, ...applied, outcome: structuredClone(outcome) };
}

export async function runCase(bench: Bench, testCase: Case): Promise<SavedCase> {
  const watcher = new CaseWatcher(bench.world, testCase.name);
  try {
    return await play(bench, testCase, watcher);
  } catch (error) {
    return { testCase, error: messageOf(error), timeline: [...watcher.timeline] };
  } finally {
    await clearAway(bench.world, testCase).catch((error: unknown) =>
      console.log(`${testCase.name} was left behind: ${messageOf(error)}`),
    );
  }
}
