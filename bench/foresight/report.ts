import type { Verdict, Warning } from './verdict';

const TARGETS = { changes: 100, stalls: 15, strandings: 15, falseShare: 0.05 };

const isFalse = ({ confirmed }: Warning): boolean => confirmed === 0;

export function faultsOf({ machineErrors, unannounced, warnings }: Verdict): string[] {
  return [
    ...machineErrors.map((error) => `wrong machines: ${error}`),
    ...unannounced.map((event) => `unannounced: ${event}`),
    ...warnings.filter(isFalse).map(({ message }) => `false warning: ${message}`),
  ];
}

function falseRow(label: string, warnings: Warning[]): [string, string, boolean] {
  const wrong = warnings.filter(isFalse).length;
  const share = wrong / (warnings.length || 1);
  return [
    label,
    `${wrong} of ${warnings.length} (${(share * 100).toFixed(1)}%)`,
    share <= TARGETS.falseShare,
  ];
}

/** `unfinished` counts the cases that ended in an error. */
export function summarise(verdicts: Verdict[], unfinished: number): { text: string; passed: boolean } {
  const cases = (test: (verdict: Verdict) => unknown): number => verdicts.filter(test).length;
  const atLeast = (label: string, amount: number, target: number): [string, number, boolean] => [
    label,
    amount,
    amount >= target,
  ];
  const none = (label: string, amount: number): [string, number, boolean] => [label, amount, amount === 0];
  const warnings = verdicts.flatMap((verdict) => verdict.warnings);
  const missed = verdicts.flatMap((verdict) => verdict.unannounced);
  const isGrave = (text: string): boolean => /^(stall|stranded)\b/.test(text);
  const rows = [
    atLeast('Changes applied', verdicts.length, TARGETS.changes),
    atLeast(
      'Changes that stalled',
      cases(({ stalled }) => stalled),
      TARGETS.stalls,
    ),
    atLeast(
      'Changes that stranded a pod',
      cases(({ stranded }) => stranded),
      TARGETS.strandings,
    ),
    none('Cases that did not finish', unfinished),
    none(
      'Changes with a wrong machine count or name',
      cases(({ machineErrors }) => machineErrors.length),
    ),
    none('Stalls and stranded workloads unannounced', missed.filter(isGrave).length),
    none('Other events unannounced', missed.filter((event) => !isGrave(event)).length),
    falseRow('False warnings', warnings),
    falseRow(
      'False warnings of a stall or a stranded pod',
      warnings.filter(({ kind }) => isGrave(kind)),
    ),
  ];
  const kinds = [...new Set(warnings.map(({ kind }) => kind))].sort().map((kind) => {
    const own = warnings.filter((warning) => warning.kind === kind);
    const sum = (field: 'named' | 'confirmed'): number =>
      own.reduce((total, warning) => total + warning[field], 0);
    return `${kind}: ${own.length} warnings, ${own.filter(isFalse).length} false; true of ${sum('confirmed')} of the ${sum('named')} subjects named`;
  });
  const lines = rows.map(([label, value, met]) => `${met ? 'ok  ' : 'FAIL'} ${label}: ${value}`);
  return {
    text: [
      ...lines,
      '',
      `Scale-downs whose machines could not be named: ${cases(({ unnamed }) => unnamed)}`,
      ...kinds,
    ].join('\n'),
    passed: rows.every(([, , met]) => met),
  };
}
