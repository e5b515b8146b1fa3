import { z } from 'zod';
import { warningsOf } from '@/lib/api/review';
import type { SetPlacement } from '@/lib/features/placement/changes/schemas';
import { readDocument } from '@/lib/features/placement/document-text';
import { NO_CLUSTER_LEVEL } from '@/lib/features/placement/rule';
import { WORKLOAD_KINDS, type WorkloadKind } from '@/lib/features/placement/workload';
import type { Finding } from '@/lib/plan/finding';
import { cleanInput } from '@/lib/base/text';
import { applyChange } from '@/server/changes/apply';
import { review } from '@/server/changes/preview';
import { single, toggle } from './flag';
import { FLAGS } from './flags';
import { readInput } from './input';
import { printable, reviewText } from './review-text';
import { subcommand, type Subcommand } from './subcommand';

const SHORT_NAMES: Record<WorkloadKind, string> = {
  Deployment: 'deploy',
  StatefulSet: 'sts',
  DaemonSet: 'ds',
  CronJob: 'cj',
};

/** Someone who has one namespace would get these every time, and with `--yes` would accept all others unseen. */
const FOR_LACK_OF_RIGHTS: Finding['kind'][] = ['nodes-unknown/placement', 'room-unknown/placement'];

const USAGE = 'Give NAMESPACE or NAMESPACE/KIND/NAME.';

/** A kind may be spelled in any way that kubectl takes: `Deployment`, `deployments.apps`, `deploy`. */
function parseTarget(target: string): Pick<SetPlacement, 'namespace' | 'workload'> {
  const [namespace, word, name, ...extra] = cleanInput(target).replace(/\/$/, '').split('/');
  if (!namespace || namespace === '*') throw new Error(`${NO_CLUSTER_LEVEL} ${USAGE}`);
  if (word === undefined) return { namespace };
  if (!name || extra.length > 0) throw new Error(`"${target}" names no workload. ${USAGE}`);
  const [given] = word.toLowerCase().split('.');
  const kind = WORKLOAD_KINDS.find((known) =>
    [known.toLowerCase(), `${known.toLowerCase()}s`, SHORT_NAMES[known]].some(
      (spelling) => spelling === given,
    ),
  );
  if (!kind) throw new Error(`"${word}" is no kind of workload. Use one of ${WORKLOAD_KINDS.join(', ')}.`);
  return { namespace, workload: { kind, name } };
}

export const placementSet = (family: { name: string; description: string }): Subcommand =>
  subcommand({
    family,
    usage: 'set [target]',
    description: 'review and apply the terms of NAMESPACE or NAMESPACE/KIND/NAME',
    flags: {
      file: single(
        '-f, --file <file>',
        'the terms, in JSON or YAML; - is standard input',
        z.string('is required'),
      ),
      dryRun: toggle('--dry-run', 'only list what would restart'),
      yes: toggle('-y, --yes', 'apply in spite of warnings'),
      readOnly: FLAGS.readOnly,
    },
    async run({ flags, operands: [target = ''], terminal, session, cluster }) {
      const level = parseTarget(target);
      const { name, text } = await readInput(flags.file, terminal);
      const { rule, problems } = readDocument(text, level.workload ? 'workload' : 'namespace');
      const fail = async (lines: string[]): Promise<number> => {
        await terminal.warn(printable(`${lines.join('\n')}\n`));
        return 1;
      };
      if (!rule || problems.length > 0)
        return fail(problems.map(({ line, message }) => `${name}:${line}: ${message}`));

      const change: SetPlacement = { type: 'set-placement', ...level, to: rule };
      const request = { cluster: await cluster(), change };
      const shown = await review(session(), request);
      await terminal.print(reviewText(shown, { diff: false }));
      if (shown.blockers.length > 0)
        return fail(['Nothing was changed: the change is refused as it stands.']);
      if (flags.dryRun || shown.writeCount === 0) return 0;
      const accepted = shown.consents.map(({ kind }) => kind);
      const warnings = warningsOf(shown).filter(({ kind }) => !FOR_LACK_OF_RIGHTS.includes(kind));
      if (warnings.length + accepted.length > 0 && !flags.yes)
        return fail(['Nothing was changed. Add --yes to accept the warnings.']);

      const result = await applyChange(session(), {
        ...request,
        id: shown.id,
        digest: shown.digest,
        accepted,
      });
      if (result.status === 'failed') return fail([result.message, ...result.standing]);
      if (result.status === 'reviewed')
        return fail(['Nothing was changed: the cluster has changed since the review. Run this again.']);
      await terminal.print(printable(`\n${[`${result.message}.`, ...result.warnings].join('\n')}\n`));
      return 0;
    },
  });
