import { endWithParent } from '../../bin/end-with-parent.js';

endWithParent();
const { main } = await import('../../dist-prefixed/cli.js');
await main();
