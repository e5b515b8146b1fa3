import { buildPrograms } from './build.js';
import { ensurePackages } from './packages.js';

/** Runs the command line of this clone. Takes the options of `main` in server/cli/main.ts. */
export async function launch(options) {
  await ensurePackages();
  await buildPrograms();
  // npm moves to the repository's root, but a relative --kubeconfig is meant from where it was typed.
  process.chdir(process.env.INIT_CWD ?? '.');
  const { main } = await import('../../dist/cli.js');
  await main(options);
}
