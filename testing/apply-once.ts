// Applies one reviewed change in a process of its own, which a test can kill.
import { applyChange } from '@/server/changes/apply';
import { createFleet } from '@/server/fleet/fleet';
import { settingsSchema } from '@/server/settings';

const [given, request] = process.argv.slice(2).map((text) => JSON.parse(text));
const settings = settingsSchema.parse(given);
await applyChange({ settings, fleet: createFleet(settings), caller: { kind: 'launch-token' } }, request);
process.exit();
