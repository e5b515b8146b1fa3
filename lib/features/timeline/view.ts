import type { Listing } from '@/lib/kube/listing';
import type { Sample, Span, TimelineEntry } from './record';

export type TimelineRow = (TimelineEntry | { kind: 'gap'; at: string }) & { message: string };

export interface TimelineListing extends Listing<TimelineRow> {
  /** Each holds until the next. */
  samples: Sample[];
  /** The times at which no console was recording. */
  gaps: Span[];
  /** When the group was changed, on all pages. */
  changedAt: string[];
}
