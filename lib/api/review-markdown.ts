/** A review for a pull request. Whatever a user or a cluster has written stays text: it mentions nobody, and closes nothing. */
import type { List, PhrasingContent, RootContent } from 'mdast';
import { toMarkdown } from 'mdast-util-to-markdown';
import { partition } from 'es-toolkit';
import { isAlarming, type FormPlace, type Severity } from '@/lib/plan/finding';
import { applyObstacle, describeVerdict, warningsOf, type Review } from './review';

/** GitHub takes 65,536 characters. */
const LONGEST = 60_000;
const MOST_ITEMS = 40;
const LONGEST_ITEM = 600;

const MARKS: Partial<Record<Severity, string>> = {
  blocker: '⛔ Blocked:',
  danger: '⛔ Danger:',
  warning: '⚠️ Warning:',
};

/** Words that a forge would turn into a mention, a reference, a link or an emoji, or GitLab into a quick action. */
const ACTIVE_WORD = /((?<!\S)(?:\S*(?:[@#!%&~$|]|:\S|www\.|GH-)\S*|\/\S*))/i;

function phrase(text: string): PhrasingContent[] {
  return text
    .replace(/\s+/g, ' ')
    .slice(0, LONGEST_ITEM)
    .split(ACTIVE_WORD)
    .flatMap((value, index): PhrasingContent[] =>
      value ? [{ type: index % 2 ? 'inlineCode' : 'text', value }] : [],
    );
}

const paragraph = (...children: PhrasingContent[]): RootContent & { type: 'paragraph' } => ({
  type: 'paragraph',
  children,
});
const strong = (text: string): PhrasingContent => ({ type: 'strong', children: phrase(text) });
const plain = (value: string): PhrasingContent => ({ type: 'text', value });
const literal = (text: string): PhrasingContent => ({
  type: 'inlineCode',
  value: text.replace(/\s+/g, ' ').slice(0, LONGEST_ITEM) || ' ',
});

function list(lines: PhrasingContent[][]): List[] {
  const shown =
    lines.length > MOST_ITEMS
      ? [...lines.slice(0, MOST_ITEMS), [plain(`And ${lines.length - MOST_ITEMS} more.`)]]
      : lines;
  return shown.length > 0
    ? [
        {
          type: 'list',
          spread: false,
          children: shown.map((line) => ({ type: 'listItem', children: [paragraph(...line)] })),
        },
      ]
    : [];
}

export interface MarkdownOptions {
  title: string;
  proposal?: { by: string; reason?: string };
  notes?: string[];
  prefixOf?: (finding: FormPlace) => string;
  /** A pull request has a diff of its own. */
  diff?: boolean;
  /** How much of a comment it may take, where several reviews make one. */
  share?: number;
}

export function reviewMarkdown(
  review: Review,
  { title, proposal, notes = [], prefixOf = () => '', diff, share = 1 }: MarkdownOptions,
): string {
  const { blockers, foresight, fields, writeCount, dryRun } = review;
  const [alarming, calm] = partition(foresight.predictions, isAlarming);
  const marked = (severity: Severity, message: string): PhrasingContent[] => [
    strong(MARKS[severity] ?? ''),
    plain(' '),
    ...phrase(message),
  ];
  const headline =
    writeCount > 0 ? [foresight.headline, ...foresight.context].join(' ') : applyObstacle(review);
  const children: RootContent[] = [
    { type: 'heading', depth: 3, children: phrase(title) },
    ...(proposal
      ? [
          paragraph(
            literal(proposal.by),
            plain(` proposed this in Nodedeck${proposal.reason ? ', for this reason:' : '.'}`),
          ),
        ]
      : []),
    ...(proposal?.reason ? [{ type: 'code' as const, lang: 'text', value: proposal.reason }] : []),
    paragraph(strong(headline ?? '')),
    ...list([
      ...blockers.map((finding) => marked(finding.severity, prefixOf(finding) + finding.message)),
      ...alarming.map(({ severity, message }) => marked(severity, message)),
      ...warningsOf(review).map((finding) => marked(finding.severity, prefixOf(finding) + finding.message)),
      ...[...calm, ...review.notes].map(({ message }) => phrase(message)),
      ...notes.map(phrase),
    ]),
    ...(fields.length > 0 ? [paragraph(strong('Changed fields'))] : []),
    ...list(
      fields.map(({ label, before, after }) => [
        ...phrase(`${label}: `),
        ...(before ? [literal(before), plain(' → ')] : []),
        literal(after),
      ]),
    ),
    ...(writeCount > 0 ? [paragraph(...phrase(describeVerdict(dryRun)))] : []),
  ];
  const text = toMarkdown({ type: 'root', children }, { bullet: '-' });
  const changes = toMarkdown({ type: 'code', lang: 'diff', value: review.diff });
  const fits = diff && writeCount > 0 && text.length + changes.length < LONGEST * share;
  return fits
    ? `${text}\n<details><summary>YAML diff</summary>\n\n${changes}\n</details>\n`
    : text.slice(0, text.lastIndexOf('\n', LONGEST * share) + 1);
}
