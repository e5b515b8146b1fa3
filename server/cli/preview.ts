import { z } from 'zod';
import type { Finding } from '@/lib/changes/plan';
import { fieldOf } from '@/lib/changes/resource/describe';
import type { Review } from '@/lib/changes/review';
import { clusterKey } from '@/lib/cluster-ref';
import { isAlarming } from '@/lib/foresight/prediction';
import { review } from '@/server/changes/preview';
import { list, toggle } from './flag';
import { FLAGS } from './flags';
import { selectManifests, type Selection } from './preview-input';
import { reviewText, warningsOf } from './review-text';
import { subcommand } from './subcommand';

const EXIT_BLOCKED = 2;

/** A pipeline that only reviews has no right to write, and a dry run takes that right. It is no fault of the file. */
function forgivingRights(shown: Review): Review {
  const denial = shown.blockers.find(
    ({ kind, message }) =>
      kind === 'refused' && /is forbidden: User .* cannot (create|patch) resource/.test(message),
  );
  if (!denial) return shown;
  return {
    ...shown,
    blockers: shown.blockers.filter((blocker) => blocker !== denial),
    dryRun: { ...shown.dryRun, verdict: 'unchecked', message: denial.message },
  };
}

function located(
  { kind, message, field, path = [] }: Finding,
  { manifests }: Selection,
): Finding & { file?: string; line?: number } {
  const manifest = manifests.find(({ object }) => fieldOf(object) === field);
  return { kind, message, file: manifest?.file, line: manifest?.lineOf(path) };
}

function asText(shown: Review, selection: Selection): string {
  const withLine = (finding: Finding): Finding => {
    const { file, line, message } = located(finding, selection);
    return file ? { ...finding, message: `${file}, line ${line}: ${message}` } : finding;
  };
  const skipped = selection.skipped.map(({ object, reason }) => ({
    kind: 'skipped',
    message: `${object} is not reviewed. ${reason}`,
  }));
  return reviewText({
    ...shown,
    title: `${shown.title} in ${clusterKey(selection.cluster)}`,
    blockers: shown.blockers.map(withLine),
    warnings: shown.warnings.map(withLine),
    notes: [...shown.notes, ...skipped],
  });
}

function asJson(shown: Review, selection: Selection): string {
  const { effects, fields, foresight, dryRun, diff } = shown;
  const total = (measure: 'added' | 'removed' | 'replaced'): number =>
    effects.reduce((sum, effect) => sum + effect[measure], 0);
  const place = (finding: Finding): Finding => located(finding, selection);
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
    const shown = forgivingRights(await review(session(), { cluster: selection.cluster, change }));
    await terminal.print(flags.json ? asJson(shown, selection) : asText(shown, selection));
    return shown.blockers.length > 0 ? EXIT_BLOCKED : 0;
  },
});
