import { buildAll } from './lib/build.js';
import { ensurePackages } from './lib/packages.js';
import { script } from './lib/process.js';

await script(async () => {
  await ensurePackages();
  await buildAll();
});
