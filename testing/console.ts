// Calls server/ as a route or an action would, without Next.js. All that it opens is closed when the test ends.
import { expect, onTestFinished } from 'vitest';
import { pickSettings, type GroupSettings, type SettingName } from '@/lib/capi/settings/values';
import type { Change } from '@/lib/api/changes';
import type { Review } from '@/lib/api/review';
import { listQuerySchema } from '@/lib/kube/listing';
import { applyChange } from '@/server/changes/apply';
import { previewChange } from '@/server/changes/preview';
import { readGroupForm } from '@/server/queries/groups/form';
import { listGroups } from '@/server/queries/groups/groups';
import { settingsSchema, type Settings } from '@/server/settings';
import { CALLER, openFleet } from '@/testing/connection';
import { createGroup, deleteGroup, type GroupOptions } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';

export const EVERYTHING = listQuerySchema.parse({});

type Options = Partial<Settings> & { kubeconfig?: string; cluster?: { namespace: string; name: string } };

/** What the browser sends when the operator has given every consent of a review. */
export const agreementTo = ({ id, digest, confirmName, consents }: Review) => ({
  id,
  digest,
  typedName: confirmName,
  accepted: consents.map(({ kind }) => kind),
});

export function openConsole(sandbox: Pick<TestSandbox, 'kubeconfigs' | 'cluster'>, options: Options = {}) {
  const { kubeconfig = sandbox.kubeconfigs.management, cluster = sandbox.cluster, ...overrides } = options;
  const settings = settingsSchema.parse({
    kubeconfigFiles: [kubeconfig],
    port: 0,
    token: 'test',
    ...overrides,
  });
  const session = {
    settings,
    fleet: openFleet(kubeconfig, { ...settings, discoveryMs: 2000 }),
    caller: CALLER,
  };

  const form = (group: string) => readGroupForm(session, cluster, { group });

  async function preview(change: Change) {
    const result = await previewChange(session, { cluster, change });
    if (result.status === 'failed') throw new Error(result.message);
    return result.review;
  }

  const apply = (change: Change, review: Review, typedName = review.confirmName) =>
    applyChange(session, { cluster, change, ...agreementTo(review), typedName });

  /** Reviews and applies a change that is expected to go through, and returns its review. */
  async function save(change: Change) {
    const review = await preview(change);
    expect([...review.blockers, ...review.conflicts]).toEqual([]);
    expect(await apply(change, review)).toMatchObject({ status: 'applied' });
    return review;
  }

  type Edits = Partial<GroupSettings> | ((values: GroupSettings) => Partial<GroupSettings>);

  /** The change that a form opened now would send. */
  async function edit(group: string, edits: Edits, answers = {}): Promise<Change> {
    const { values } = await form(group);
    const to = typeof edits === 'function' ? edits(values) : edits;
    const from = pickSettings(values, Object.keys(to) as SettingName[]);
    return { type: 'configure-group', group: { name: group }, from, to, ...answers };
  }

  return {
    session,
    cluster,
    form,
    edit,
    preview,
    apply,
    save,
    configure: async (...args: Parameters<typeof edit>) => save(await edit(...args)),
    review: async (...args: Parameters<typeof edit>) => preview(await edit(...args)),
    groups: () => listGroups(session, cluster, EVERYTHING),
    row: async (group: string) =>
      (await listGroups(session, cluster, EVERYTHING)).items.find(({ name }) => name === group),
  };
}

/** A group that goes when the test ends. It has no machines unless `replicas` says so. */
export async function scratchGroup(sandbox: TestSandbox, options: GroupOptions = {}) {
  const group = await createGroup(sandbox, { replicas: 0, ...options });
  onTestFinished(() => deleteGroup(sandbox, group));
  return group;
}

export const messages = (findings: { message: string }[]) =>
  findings.map(({ message }) => message).join('\n');
