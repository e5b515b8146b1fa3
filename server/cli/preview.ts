import { z } from 'zod';
import { isAlarming, type FormPlace } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import { fieldOf } from '@/lib/features/resources/describe';
import { warningsOf, type Review, type ReviewData } from '@/lib/api/review';
import { describeReview } from '@/lib/api/review-wording';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { reviewData } from '@/server/changes/preview';
import { list, toggle } from './flag';
import { FLAGS } from './flags';
import { selectManifests, type Selection } from './preview-input';
import { reviewText } from './review-text';
import { subcommand } from './subcommand';

const EXIT_BLOCKED = 2;

/** A pipeline that only reviews has no right to write, and a dry run takes that right. It is no fault of the file. */
function forgivingRights(data: ReviewData): ReviewData {
  const { findings } = data.dryRun;
  const denial = findings.find((finding) => finding.kind === 'refused/missing-right');
  if (!denial) return data;
  const others = findings.filter((finding) => finding !== denial);
  return { ...data, dryRun: { verdict: 'unchecked', failure: denial.params.message, findings: others } };
}

interface FilePlace {
  file?: string;
  line?: number;
}

function placeOf({ field, path = [] }: FormPlace, { manifests }: Selection): FilePlace {
  const manifest = manifests.find(({ object }) => fieldOf(object) === field);
  return { file: manifest?.file, line: manifest?.lineOf(path) };
}

function asText(shown: Review, selection: Selection): string {
  return reviewText(shown, {
    title: `${shown.title} in ${clusterKey(selection.cluster)}`,
    notes: selection.skipped.map(({ object, reason }) => `${object} is not reviewed. ${reason}`),
    prefixOf(finding) {
      const { file, line } = placeOf(finding, selection);
      return file ? `${file}, line ${line}: ` : '';
    },
  });
}

interface Message {
  kind: string;
  message: string;
}

function published({ kind, message }: Message): Message {
  return { kind: publicKind(kind), message };
}

function asJson(shown: Review, selection: Selection): string {
  const { effects, fields, foresight, dryRun, diff } = shown;
  const total = (measure: 'added' | 'removed' | 'replaced'): number =>
    effects.reduce((sum, effect) => sum + effect[measure], 0);
  const place = (finding: Message & FormPlace): Message & FilePlace => ({
    ...published(finding),
    ...placeOf(finding, selection),
  });
  const report = {
    version: 1,
    cluster: clusterKey(selection.cluster),
    changes: shown.writeCount,
    machines: { added: total('added'), removed: total('removed'), replaced: total('replaced') },
    groups: effects.map(({ group, added, removed, replaced, outdated }) => ({
      group,
      added,
      removed,
      replaced,
      outdated,
    })),
    blockers: shown.blockers.map(place),
    warnings: [...foresight.predictions.filter(isAlarming), ...warningsOf(shown)].map(place),
    notes: shown.notes.map(place),
    consents: shown.consents.map(published),
    skipped: selection.skipped,
    foresight,
    fields,
    dryRun,
    diff,
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}

export const PREVIEW_COMMAND = subcommand({
  usage: 'preview',
  description:
    'review manifests against the live cluster, and write nothing; exits 2 when there are blockers',
  flags: {
    files: list(
      '-f, --file <file>',
      'a file of YAML or JSON, or - for standard input (repeatable)',
      z.array(z.string()).min(1, 'is needed. Give -f FILE, or -f - for standard input'),
    ),
    json: toggle('--json', 'print the review as JSON'),
    maxWorkerNodes: FLAGS.maxWorkerNodes,
    maxWorkerVcpus: FLAGS.maxWorkerVcpus,
    limitContact: FLAGS.limitContact,
  },
  async run(invocation) {
    const { flags, session, terminal } = invocation;
    const selection = await selectManifests(flags.files, invocation);
    const manifests = selection.manifests.map(({ object }) => object);
    const change = { type: 'preview-manifests', manifests } as const;
    const shown = describeReview(
      forgivingRights(await reviewData(session(), { cluster: selection.cluster, change })),
    );
    await terminal.print(flags.json ? asJson(shown, selection) : asText(shown, selection));
    return shown.blockers.length > 0 ? EXIT_BLOCKED : 0;
  },
});
