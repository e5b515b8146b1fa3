// Runs operations in a process of its own, which a test can kill.
import { OperationRunner } from '@/server/changes/operations/runner';
import { createFleet } from '@/server/fleet/fleet';
import { settingsSchema } from '@/server/settings';

const settings = settingsSchema.parse(JSON.parse(process.argv[2]));
new OperationRunner({ settings, fleet: createFleet(settings) });
process.stdin.on('end', () => process.exit()).resume();
