import { countBy, sumBy, uniq } from 'es-toolkit';
import type { Verdict, Warning } from './verdict';

/** The cases of the whole benchmark. Fewer are a sample of it. */
export const ALL_CASES = 300;
const MOST_FALSE = 0.05;
const MOST_UNCHECKED = 0.05;
const GRAVE = ['volume-lost', 'stall', 'held', 'stranded'];

const isFalse = ({ confirmed }: Warning): boolean => confirmed === 0;

export const missesOf = ({ unannounced }: Verdict): Verdict['unannounced'] =>
  unannounced.filter(({ kind, excused }) => !excused && GRAVE.includes(kind));

export function faultsOf({ machineErrors, unannounced, warnings, unchecked }: Verdict): string[] {
  return [
    ...machineErrors.map((error) => `wrong machines: ${error}`),
    ...unannounced.map(
      ({ kind, name, excused }) => `unannounced${excused ? ', size unknown' : ''}: ${kind} ${name}`,
    ),
    ...warnings.filter(isFalse).map(({ kind, named }) => `false warning: ${kind} ${named.join(', ')}`),
    ...unchecked.map((kind) => `unchecked: ${kind}`),
  ];
}

export type Row = [label: string, value: string | number, met: boolean];

const none = (label: string, amount: number): Row => [label, amount, amount === 0];

const percent = (fraction: number): string => `${(fraction * 100).toFixed(1)}%`;

const share = (label: string, part: number, whole: number, most: number): Row => [
  label,
  `${part} of ${whole} (${percent(part / (whole || 1))})`,
  part <= whole * most,
];

/**
 * Timing decides whether a "may" comes true, so a sample of a model that meets the target can
 * exceed it by chance. A sample fails once it is two standard errors above the target.
 */
function falseWarnings(warnings: Warning[], isSample: boolean): Row {
  const standardError = Math.sqrt((MOST_FALSE * (1 - MOST_FALSE)) / (warnings.length || 1));
  const most = MOST_FALSE + (isSample ? 2 * standardError : 0);
  const label = isSample ? `False warnings (at most ${percent(most)} in this sample)` : 'False warnings';
  return share(label, warnings.filter(isFalse).length, warnings.length, most);
}

/** `unfinished` counts the cases that ended in an error. */
export function targetsOf(verdicts: Verdict[], unfinished: number): Row[] {
  const warnings = verdicts.flatMap((verdict) => verdict.warnings);
  const missed = verdicts.flatMap(missesOf);
  const others = verdicts
    .flatMap(({ unannounced }) => unannounced)
    .filter(({ kind, excused }) => !excused && !GRAVE.includes(kind));
  return [
    none('Cases that did not finish', unfinished),
    none(
      'Changes with a wrong machine count, name or pace',
      verdicts.filter(({ machineErrors }) => machineErrors.length > 0).length,
    ),
    ...GRAVE.map((kind) => none(`Unannounced: ${kind}`, missed.filter((each) => each.kind === kind).length)),
    none('Unannounced: other losses of pods', others.length),
    falseWarnings(warnings, verdicts.length + unfinished < ALL_CASES),
    share(
      'Reviews with anything unchecked',
      verdicts.filter(({ unchecked }) => unchecked.length > 0).length,
      verdicts.length,
      MOST_UNCHECKED,
    ),
  ];
}

export function detailsOf(verdicts: Verdict[]): string[] {
  const warnings = verdicts.flatMap((verdict) => verdict.warnings);
  const events = verdicts.flatMap(({ happened }) =>
    Object.keys(happened).filter((kind) => happened[kind]?.length),
  );
  const excused = verdicts.flatMap(({ unannounced }) => unannounced).filter((each) => each.excused);
  const tally = (kinds: string[]): string =>
    Object.entries(countBy(kinds, (kind) => kind))
      .map(([kind, amount]) => `${kind} ${amount}`)
      .sort()
      .join(', ');
  return [
    `Of ${verdicts.length} changes, these many had each event: ${tally(events)}`,
    `Events that only a warning about an unknown size announced: ${excused.length}`,
    `Unchecked: ${tally(verdicts.flatMap(({ unchecked }) => unchecked)) || 'nothing'}`,
    ...uniq(warnings.map(({ kind }) => kind))
      .sort()
      .map((kind) => {
        const own = warnings.filter((warning) => warning.kind === kind);
        const [named, confirmed] = [
          sumBy(own, (each) => each.named.length),
          sumBy(own, (each) => each.confirmed),
        ];
        return `${kind}: ${own.length} warnings, ${own.filter(isFalse).length} false; true of ${confirmed} of the ${named} subjects named`;
      }),
  ];
}

export const formatRow = ([label, value, met]: Row): string => `${met ? 'ok  ' : 'FAIL'} ${label}: ${value}`;
