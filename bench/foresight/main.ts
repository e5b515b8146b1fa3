/** `npm run bench:foresight`: applies generated changes in a sandbox, and holds each review to what happened. */
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { partition } from 'es-toolkit';
import { z } from 'zod';
import { describeForesight, predictionLines } from '@/lib/foresight/wording';
import { FILTERS } from '@/lib/scheduling/filters';
import { messageOf } from '@/sandbox/log';
import { log } from '@/server/log';
import { generateCases } from './cases/generate';
import { ALL_CASES, detailsOf, faultsOf, formatRow, missesOf, type Row, targetsOf } from './report';
import { runAll } from './run-all';
import { type FinishedCase, readFolder, type SavedCase } from './saved/folder';
import { reviewAgain } from './saved/review-again';
import type { SavedApi } from './saved/session';
import { type Verdict, verdictOf } from './verdict';

const program = new Command('bench:foresight')
  .option('--cases <number>', 'how many changes to make', String(ALL_CASES))
  .option('--seed <number>', 'the seed of the cases', '1')
  .option('--jobs <number>', 'how many cases to run at a time, at most', '40')
  .option('--only <numbers...>', 'take just these cases, and print each with its review and what happened')
  .option('--save <folder>', 'where to save the cases (default: a new temporary folder)')
  .option('--again <folder>', "start no cluster, and judge today's reviews of the cases that are saved there")
  .option('--no-filters-off', 'do not judge the cases again with each filter switched off')
  .parse();
const whole = z.coerce.number().int();
const path = z.string().optional();
const parsed = z
  .object({
    cases: whole.min(1),
    seed: whole,
    jobs: whole.min(1),
    only: z.array(whole).optional(),
    save: path,
    again: path,
    filtersOff: z.boolean(),
  })
  .safeParse(program.opts());
const options =
  parsed.data ?? program.error(`Give --${String(parsed.error?.issues[0]?.path[0])} a whole number above 0.`);

const judge = ({ testCase, said, outcome }: FinishedCase): Verdict => verdictOf(testCase, said, outcome);

function print(saved: SavedCase): void {
  const { name, changeName, situation, fromClass } = saved.testCase;
  const faults = 'error' in saved ? [`did not finish: ${saved.error}`] : faultsOf(judge(saved));
  if (options.again && faults.length === 0 && !options.only) return;
  const story =
    'error' in saved
      ? saved.timeline
      : [...predictionLines(describeForesight(saved.said.foresight)), ...saved.outcome.timeline];
  const title = [name, changeName, situation && `(${situation})`, fromClass && '(class)']
    .filter(Boolean)
    .join(' ');
  console.log(
    [title, ...faults, ...(options.only ? [JSON.stringify(saved.testCase), ...story] : [])].join('\n    '),
  );
}

/** A benchmark that cannot fail proves nothing, so a model that lacks any one filter must miss more. */
async function withFiltersOff(api: SavedApi, cases: FinishedCase[]): Promise<Row[]> {
  const keysOf = (saved: FinishedCase): string[] =>
    missesOf(judge(saved)).map(({ kind, name }) => `${kind} ${name}`);
  const rows: Row[] = [];
  for (const off of FILTERS) {
    let more = 0;
    for (const saved of cases) {
      const said = await reviewAgain(
        api,
        saved,
        FILTERS.filter((filter) => filter !== off),
      );
      const known = keysOf(saved);
      more += keysOf({ ...saved, said }).filter((key) => !known.includes(key)).length;
    }
    rows.push([`More misses without the filter ${off.name}`, more, more > 0]);
  }
  return rows;
}

log.level = 'error';
const startedAt = Date.now();
const folder = options.again ?? options.save ?? mkdtempSync(join(tmpdir(), 'nodedeck-foresight-'));
const numbers = options.again ? options.only : (options.only ?? [...Array(options.cases).keys()]);
if (!options.again) {
  const cases = generateCases(options.cases, options.seed).filter((_, index) => numbers?.includes(index));
  await runAll(cases, options.jobs, folder, print);
}

const { api, cases } = await Promise.resolve()
  .then(() => readFolder(folder, numbers))
  .catch((error: unknown) => program.error(`${folder} holds no saved cases: ${messageOf(error)}`));
const [unfinished, finished] = partition(cases, (saved) => 'error' in saved) as [SavedCase[], FinishedCase[]];
if (options.again) {
  for (const saved of finished) saved.said = await reviewAgain(api, saved);
  cases.forEach(print);
}
const verdicts = finished.map(judge);
const rows = [
  ...targetsOf(verdicts, unfinished.length),
  ...(options.filtersOff && !options.only ? await withFiltersOff(api, finished) : []),
];
const seconds = Math.round((Date.now() - startedAt) / 1000);
console.log(
  [
    '',
    ...rows.map(formatRow),
    '',
    ...detailsOf(verdicts),
    '',
    `It took ${seconds} s. The cases are in ${folder}.`,
  ].join('\n'),
);
process.exit(rows.every(([, , met]) => met) ? 0 : 1);
