import { stopDrains } from '@/server/drain/runs';
import { createFleet, type Fleet } from '@/server/fleet/fleet';
import { activeSettings } from './active-settings';
import type { Settings } from './settings';

/** What all requests of one console share. */
export interface Runtime {
  settings: Settings;
  fleet: Fleet;
}

// Pages and route handlers each get a copy of this module, and must still share one set of watches.
const shared = globalThis as { nodedeckRuntime?: Runtime };

export function runtime(): Runtime {
  const settings = activeSettings();
  shared.nodedeckRuntime ??= { settings, fleet: createFleet(settings) };
  return shared.nodedeckRuntime;
}

export async function closeRuntime(): Promise<void> {
  await stopDrains();
  shared.nodedeckRuntime?.fleet.close();
}
