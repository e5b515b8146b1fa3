// Results of a release that were wrong. Correcting one breaks no promise, so the tests expect the right result.
import { omit } from 'es-toolkit';
import type { ReleasedPreview } from './releases';

interface Correction {
  release: string;
  titles: string[];
  correct: (released: ReleasedPreview) => ReleasedPreview;
}

/** The release did not check the anti-affinity of `web`, and said so. It is checked now, and every pod fits. */
function withAntiAffinityChecked({ entries, fields, ...rest }: ReleasedPreview): ReleasedPreview {
  const predictions = (entries['foresight.predictions'] ?? []).map((prediction) =>
    'kind' in prediction && prediction.kind === 'moves' ? { ...prediction, severity: 'good' } : prediction,
  );
  return {
    ...rest,
    entries: { ...entries, 'foresight.predictions': predictions },
    fields: omit(fields, ['foresight.unchecked[]']),
  };
}

const CORRECTIONS: Correction[] = [
  {
    release: '09455a8',
    titles: ['a new template replaces a machine whose pods cannot all move', 'a rollout is paused'],
    correct: withAntiAffinityChecked,
  },
];

export function corrected(release: string, preview: ReleasedPreview): ReleasedPreview {
  return CORRECTIONS.filter((each) => each.release === release && each.titles.includes(preview.title)).reduce(
    (result, { correct }) => correct(result),
    preview,
  );
}
