/** The fields in which the operator chooses images, and the rules that they become. */
import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { cleanInput, count } from '@/lib/base/text';
import type { FleetGroupRow } from '@/lib/features/groups/fleet-row';
import type { PlannedImage } from './planning/plan';
import type { ImageRule } from './schemas';

export interface ImageRow {
  key: string;
  label: string;
  help: string;
  proposal?: string;
  match: Omit<ImageRule, 'to'>;
}

const SOURCES: Record<PlannedImage['source'], string> = {
  chosen: '',
  known: 'A machine template or the catalogue has this image.',
  guessed: 'This name is a guess. Check that the image exists.',
  kept: 'No image for this version is known, so the present one stays.',
};

/** One cluster has a field for each group, and several have one for each present image. */
export function upgradeRows(images: PlannedImage[], byGroup: boolean): ImageRow[] {
  const rows = images.map(({ group, from, version, to, source }): ImageRow => {
    const match = byGroup ? { group, version } : { from, version };
    const label = byGroup ? `Image of ${group} for ${version}` : `In place of ${from} for ${version}`;
    return { key: JSON.stringify(match), label, help: SOURCES[source], proposal: to, match };
  });
  return [...groupBy(rows, ({ key }) => key).values()].flatMap((alike) => alike.slice(0, 1));
}

export function replacementRows(groups: FleetGroupRow[]): ImageRow[] {
  return [...groupBy(groups, ({ image }) => image)].flatMap(([from, own]) => {
    const clusters = uniq(own.map(({ cluster }) => cluster));
    const help = `It is the image of ${count(own.length, 'group')} in ${count(clusters.length, 'cluster')}.`;
    return from ? { key: JSON.stringify({ from }), label: `In place of ${from}`, help, match: { from } } : [];
  });
}

/** A field that is left alone needs no rule, since the plan makes the same proposal again. */
export function rulesOf(rows: ImageRow[], typed: Record<string, string>): ImageRule[] {
  return rows.flatMap(({ key, match }) => {
    const to = cleanInput(typed[key] ?? '');
    return to ? { ...match, to } : [];
  });
}
