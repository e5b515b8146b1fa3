import { z } from 'zod';
import { severityOf } from '@/lib/api/review';
import { describeReview } from '@/lib/api/review-wording';
import { SEVERITIES } from '@/lib/plan/finding';
import { newChangeId, reviewIn } from '@/server/changes/preview';
import { list, single, toggle } from './flag';
import { FLAGS } from './flags';
import { selectManifests } from './preview-input';
import { FORMATS, type ClusterReview } from './preview-report';
import { subcommand } from './subcommand';

const EXIT_BLOCKED = 2;

const choice = <const Word extends string>(
  words: [Word, ...Word[]],
): z.ZodType<Word | undefined, string | undefined> =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `must be one of ${words.join(', ')}`))
    .optional() as z.ZodType<Word | undefined, string | undefined>;

export const PREVIEW_COMMAND = subcommand({
  usage: 'preview',
  description:
    'review manifests against the live cluster, and write nothing; exits 2 when there are blockers',
  flags: {
    files: list(
      '-f, --file <file>',
      'a file of YAML or JSON, a folder, or - for standard input (repeatable)',
      z.array(z.string()).min(1, 'is needed. Give -f FILE, or -f - for standard input'),
    ),
    earlier: list(
      '--before <file>',
      'the same files before the change, to review what is pruned (repeatable)',
      z.array(z.string()),
    ),
    json: toggle('--json', 'print the review as JSON'),
    format: single(
      '--format <format>',
      'text, json or markdown (default: text)',
      choice(['text', 'json', 'markdown']),
    ),
    failOn: single(
      '--fail-on <severity>',
      'also exit 2 on a warning, or on a danger',
      choice(['warning', 'danger']),
    ),
    maxWorkerNodes: FLAGS.maxWorkerNodes,
    maxWorkerVcpus: FLAGS.maxWorkerVcpus,
    limitContact: FLAGS.limitContact,
  },
  async run(invocation) {
    const { flags, session, terminal } = invocation;
    const { format = flags.json ? 'json' : 'text', failOn = 'blocker' } = flags;
    if (flags.json && format !== 'json') throw new Error('Give either --json or --format.');
    const reviews: ClusterReview[] = [];
    for (const selection of await selectManifests(flags.files, flags.earlier, invocation)) {
      const { cluster, manifests, earlier } = selection;
      const change = {
        type: 'preview-manifests',
        manifests: manifests.map(({ object }) => object),
        earlier,
      } as const;
      const { data } = await reviewIn(
        { session: session(), cluster, changeId: newChangeId(), goesToGit: true },
        change,
      );
      reviews.push({ ...selection, review: describeReview(data) });
    }
    await terminal.print(FORMATS[format](reviews));
    return reviews.some(({ review }) => SEVERITIES.indexOf(severityOf(review)) <= SEVERITIES.indexOf(failOn))
      ? EXIT_BLOCKED
      : 0;
  },
});
