#!/usr/bin/env node
import { endWithParent } from './end-with-parent.js';

endWithParent();
const { main } = await import('../dist/cli.js');
await main();
