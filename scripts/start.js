import { buildWeb } from './lib/build.js';
import { launch } from './lib/launch.js';
import { script } from './lib/process.js';

await script(() => launch({ build: buildWeb }));
