/** `npm run bench`: measures the production build beside kubectl, on a big cluster. */
import { cpus, totalmem } from 'node:os';
import { delimiter } from 'node:path';
import { Command } from 'commander';
import { z } from 'zod';
import { findExecutable, KUBERNETES_VERSION } from '@/sandbox/binaries/programs';
import { ensureHelm } from '@/scripts/lib/helm.js';
import { startBigCluster } from './cluster';
import { answers } from './measures/answers';
import { capacity } from './measures/capacity';
import { coldStart } from './measures/cold-start';
import { crowd } from './measures/crowd';
import { endurance } from './measures/endurance';
import { fleet } from './measures/fleet';
import { liveness } from './measures/liveness';
import { pages } from './measures/pages';
import { planning } from './measures/planning';
import { review } from './measures/review';
import type { Benchmark } from './benchmark';
import { GROUPS, PODS_PER_NODE, USUAL_NODES } from './shape';

const MEASURES = {
  answers,
  'cold-start': coldStart,
  review,
  capacity,
  pages,
  crowd,
  fleet,
  planning,
  liveness,
  endurance,
};
const names = Object.keys(MEASURES) as (keyof typeof MEASURES)[];

const program = new Command('bench')
  .option('--large', `${USUAL_NODES * 10} nodes in place of ${USUAL_NODES}`)
  .option('--nodes <number>', `any other size, in steps of ${GROUPS}`)
  .option('--keep <folder>', 'keep the filled data there, and use it again')
  .option('--only <measures...>', `some of ${names.join(', ')}`)
  .option('--churn-minutes <number>', 'how long endurance lasts', '20')
  .option('--profile <folder>', "write the console's CPU profiles there")
  .parse();
const parsed = z
  .object({
    large: z.boolean().optional(),
    nodes: z.coerce.number().positive().multipleOf(GROUPS).optional(),
    keep: z.string().optional(),
    only: z.array(z.enum(names)).default(names),
    churnMinutes: z.coerce.number().positive(),
    profile: z.string().optional(),
  })
  .safeParse(program.opts());
const options = parsed.data ?? program.error(z.prettifyError(parsed.error));
if (!findExecutable('kubectl', process.env.PATH?.split(delimiter) ?? []))
  program.error('The benchmark compares with kubectl. Put it on PATH.');
// The crowd's rights are the chart's.
if (options.only.includes('crowd')) await ensureHelm();

const nodes = options.nodes ?? USUAL_NODES * (options.large ? 10 : 1);
const plane = await startBigCluster(nodes, options.keep);
console.log(
  `${nodes} nodes, ${nodes * PODS_PER_NODE} pods. Kubernetes ${KUBERNETES_VERSION}, Node.js ${process.versions.node},`,
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB\n`,
);
const benchmark: Benchmark = {
  plane,
  nodes,
  churnMinutes: options.churnMinutes,
  nodeFlags: options.profile ? ['--cpu-prof', `--cpu-prof-dir=${options.profile}`] : [],
  report: (name, figure) => console.log(`${name.padEnd(48)}  ${figure}`),
};

let failed = false;
for (const name of options.only) {
  await MEASURES[name](benchmark).catch((error: unknown) => {
    failed = true;
    console.error(`The measure ${name} failed:`, error);
  });
}
await plane.stop();
process.exit(failed ? 1 : 0);
