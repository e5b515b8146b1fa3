import { pick } from 'es-toolkit';
import { z } from 'zod';
import { compareNames } from '@/lib/base/text';
import { atOnceSchema, soakSchema, versionSchema, type ImageRule } from '@/lib/features/operations/schemas';
import { WINDOW_EXAMPLE, windowTextSchema } from '@/lib/features/operations/window-text';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { formatSelector, selects, type Selector } from '@/lib/kube/selector';
import { selectorSchema } from '@/lib/kube/selector-text';
import type { Session } from '@/server/fleet/session';
import { awaitManagement } from '@/server/readers/management';
import { list, single, toggle } from './flag';
import { cluster, duration, limit } from './flags';
import { reviewAndStart, START_FLAGS } from './operation-start';
import { subcommand } from './subcommand';

/** Makes the schema of a form's field say its complaint after the name of a flag. */
function checked<Value, Input>(schema: z.ZodType<Value, Input>): z.ZodType<Value, Input> {
  return z.custom<Input>().transform((input, context) => {
    const { data, error } = schema.safeParse(input);
    if (error) context.addIssue(`is not valid. ${error.issues[0]?.message.replace(/\.$/, '')}`);
    return data ?? z.NEVER;
  });
}

const imageRule = z.string().transform((text): ImageRule => {
  const [from = '', ...rest] = text.split('=');
  return rest.length > 0 ? { from, to: rest.join('=') } : { to: from };
});

async function clustersWith(session: Session, selector: Selector): Promise<ClusterRef[]> {
  const matching = (await awaitManagement(session)).filter((view) =>
    selects(selector, view.cluster.metadata.labels ?? {}),
  );
  if (matching.length === 0) throw new Error(`No Cluster has labels that match ${formatSelector(selector)}.`);
  return matching.map(({ ref }) => ref).sort((a, b) => compareNames(clusterKey(a), clusterKey(b)));
}

export const UPGRADE_COMMAND = subcommand({
  usage: 'upgrade',
  description: 'upgrade a cluster, or all that match a selector, as one reviewed operation',
  flags: {
    to: single(
      '--to <version>',
      'the version of Kubernetes',
      z.string('is required').pipe(checked(versionSchema)),
    ),
    via: list(
      '--via <version>',
      'the version for a minor version on the way (repeatable)',
      z.array(checked(versionSchema)),
    ),
    images: list(
      '--image <[old=]new>',
      'the image for the version, for all groups or those with the old one (repeatable)',
      z.array(imageRule),
    ),
    order: list('--order <group>', 'the worker groups that go first (repeatable)', z.array(z.string())),
    selector: single(
      '-l, --selector <labels>',
      'upgrade the Clusters with these labels',
      checked(selectorSchema).optional(),
    ),
    canaries: list(
      '--canary <ns/name>',
      'a cluster that goes before the others (repeatable)',
      z.array(cluster),
    ),
    atOnce: single(
      '--at-once <number>',
      'how many clusters a wave has (default: 3)',
      limit.pipe(checked(atOnceSchema)).optional(),
    ),
    soakSeconds: single(
      '--soak <duration>',
      'how long to watch after each step',
      duration.pipe(checked(soakSchema)).optional(),
    ),
    approval: single(
      '--approve <when>',
      'wait for an approval before later waves or steps',
      z.enum(['waves', 'steps'], 'must be waves or steps').optional(),
    ),
    window: single(
      '--window <hours>',
      `when steps may start, such as "${WINDOW_EXAMPLE}"`,
      checked(windowTextSchema).optional(),
    ),
    includeGitOwned: toggle(
      '--include-git-owned',
      'also change the groups that Flux, Argo CD, Fleet or Helm manage',
    ),
    ...START_FLAGS,
  },
  async run({ flags, terminal, session, cluster: chosen }) {
    const { images, selector } = flags;
    if (selector && flags.cluster) throw new Error('Give either --cluster or --selector.');
    const clusters = selector ? await clustersWith(session(), selector) : [await chosen()];
    if (clusters.some(isLocal))
      throw new Error(
        'No Cluster object describes this cluster, so it cannot be upgraded. Name one with --cluster.',
      );
    // A rule for one old image must come before the rule for all.
    const rules = images.toSorted((a, b) => Number(!a.from) - Number(!b.from));
    const request = {
      ...pick(flags, [
        'to',
        'via',
        'order',
        'canaries',
        'atOnce',
        'soakSeconds',
        'approval',
        'window',
        'includeGitOwned',
      ]),
      images: rules,
      clusters,
    };
    return reviewAndStart(session(), terminal, { type: 'upgrade', ...request }, flags);
  },
});
