import { launch } from './lib/launch.js';
import { script } from './lib/process.js';
import { watchBackend } from './lib/watch-backend.js';

await script(() => launch({ dev: { watchBackend } }));
