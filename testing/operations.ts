// Plans, starts and runs operations as the console does. Each test has a state namespace and a key of its own.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { stepsByCluster } from '@/lib/api/operations';
import type { OperationRequest } from '@/lib/features/operations/schemas';
import { IMAGE } from '@/sandbox/seed/templates';
import { outlineOperation, reviewOperationSteps, startOperation } from '@/server/changes/operations/commands';
import { getOperation } from '@/server/changes/operations/records';
import { OperationRunner } from '@/server/changes/operations/runner';
import { withEveryConsent } from '@/server/cli/operation-start';
import type { Session } from '@/server/fleet/session';
import { listOperations } from '@/server/queries/operations/operations';
import { EVERYTHING, openConsole } from '@/testing/console';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

export const NEW_IMAGE = `${IMAGE}-r9`;

export async function reviewOperation(session: Session, request: OperationRequest) {
  const outline = await outlineOperation(session, request);
  const reviews = await Promise.all(
    stepsByCluster(outline).map((each) => reviewOperationSteps(session, each)),
  );
  return { outline, reviews: reviews.flat() };
}

/** Gives every consent. */
export async function approve(session: Session, request: OperationRequest) {
  const { outline, reviews } = await reviewOperation(session, request);
  expect(reviews.flatMap(({ review }) => review?.blockers ?? [])).toEqual([]);
  return startOperation(session, {
    request,
    ...withEveryConsent(outline, reviews),
  });
}

export async function operationState({ management }: Pick<TestSandbox, 'management'>) {
  const state = {
    stateNamespace: unique('state'),
    stateFolder: mkdtempSync(path.join(tmpdir(), 'nodedeck-state-')),
  };
  onTestFinished(() => rmSync(state.stateFolder, { recursive: true }));
  await management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: state.stateNamespace } });
  return state;
}

export async function openOperations(sandbox: TestSandbox, options: Parameters<typeof openConsole>[1] = {}) {
  const app = openConsole(sandbox, { ...(await operationState(sandbox)), ...options });
  const { session, cluster } = app;
  const view = async (id: string, as: Session = session) =>
    (await listOperations(as, EVERYTHING)).items.find((each) => each.id === id);
  return {
    ...app,
    view,
    start: (request: OperationRequest) => approve(session, request),
    stored: (id: string) => getOperation(session, id),
    /** A request that gives these groups another image, one after the other. */
    newImage: (groups: { name: string }[], to = NEW_IMAGE) => ({
      type: 'replace-image' as const,
      clusters: [cluster],
      images: groups.map(({ name }) => ({ group: name, to })),
      order: groups.map(({ name }) => name),
    }),
    run() {
      const runner = new OperationRunner(session);
      onTestFinished(() => runner.stop());
      return runner;
    },
    async until(id: string, expected: object, timeout?: number) {
      await expect
        .poll(() => view(id), { ...(timeout && { timeout }), interval: 250 })
        .toMatchObject(expected);
      return view(id);
    },
  };
}
