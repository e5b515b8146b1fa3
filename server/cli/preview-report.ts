/** What `nodedeck preview` prints. */
import { sumBy } from 'es-toolkit';
import { warningsOf, type Review } from '@/lib/api/review';
import { reviewMarkdown, type MarkdownOptions } from '@/lib/api/review-markdown';
import { fieldOf } from '@/lib/features/resources/describe';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { isAlarming, type FormPlace } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import type { Selection } from './preview-input';
import { printable, reviewText } from './review-text';

export interface ClusterReview extends Selection {
  review: Review;
}

interface FilePlace {
  file?: string;
  line?: number;
}

interface Message {
  kind: string;
  message: string;
}

function placeOf({ field, path = [] }: FormPlace, { manifests }: Selection): FilePlace {
  const manifest = manifests.find(({ object }) => fieldOf(object) === field);
  return { file: manifest?.file, line: manifest?.lineOf(path) };
}

function optionsFor(reviewed: ClusterReview): MarkdownOptions {
  return {
    title: `${reviewed.review.title} in ${clusterKey(reviewed.cluster)}`,
    notes: reviewed.skipped.map(({ object, reason }) => `${object} is not reviewed. ${reason}`),
    prefixOf(finding) {
      const { file, line } = placeOf(finding, reviewed);
      return file ? `${file}, line ${line}: ` : '';
    },
  };
}

export const published = ({ kind, message }: Message): Message => ({ kind: publicKind(kind), message });

/** What adds up over clusters. */
function totalsOf(all: ClusterReview[]): object {
  const effects = all.flatMap(({ review }) => review.effects);
  const total = (measure: 'added' | 'removed' | 'replaced'): number =>
    sumBy(effects, (effect) => effect[measure]);
  const placed = (of: (review: Review) => (Message & FormPlace)[]): object[] =>
    all.flatMap((each) =>
      of(each.review).map((finding) => ({ ...published(finding), ...placeOf(finding, each) })),
    );
  return {
    changes: sumBy(all, ({ review }) => review.writeCount),
    machines: { added: total('added'), removed: total('removed'), replaced: total('replaced') },
    groups: effects.map(({ group, added, removed, replaced, outdated }) => ({
      group,
      added,
      removed,
      replaced,
      outdated,
    })),
    blockers: placed(({ blockers }) => blockers),
    warnings: placed((review) => [...review.foresight.predictions.filter(isAlarming), ...warningsOf(review)]),
    notes: placed(({ notes }) => notes),
    consents: all.flatMap(({ review }) => review.consents.map(published)),
    skipped: all.flatMap(({ skipped }) => skipped),
  };
}

function reportOf(reviewed: ClusterReview): object {
  const { foresight, fields, dryRun, diff } = reviewed.review;
  return {
    version: 1,
    cluster: clusterKey(reviewed.cluster),
    ...totalsOf([reviewed]),
    foresight,
    fields,
    dryRun,
    diff,
  };
}

export const FORMATS = {
  text: (all: ClusterReview[]): string =>
    all.map((each) => reviewText(each.review, optionsFor(each))).join('\n'),
  json(all: ClusterReview[]): string {
    const reviews = all.map(reportOf);
    return `${JSON.stringify(reviews.length === 1 ? reviews[0] : { version: 1, ...totalsOf(all), reviews }, undefined, 2)}\n`;
  },
  markdown: (all: ClusterReview[]): string =>
    printable(
      all
        .map((each) =>
          reviewMarkdown(each.review, { ...optionsFor(each), diff: true, share: 1 / all.length }),
        )
        .join('\n'),
    ),
};
