// What a command that drives a browser needs on a fresh machine: the packages, the build and Chromium.
import { buildAll } from './lib/build.js';
import { ensureChromium } from './lib/chromium.js';
import { ensurePackages } from './lib/packages.js';
import { script } from './lib/process.js';

await script(async () => {
  await ensurePackages();
  await buildAll();
  await ensureChromium();
});
