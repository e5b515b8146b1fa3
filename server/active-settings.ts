import type { Settings } from './settings';

// Next bundles a module once for each kind of entry point, and the CLI is a bundle of its own. Only globalThis
// is common to them all. The environment would be too, but exec plugins inherit it, and the token with it.
const shared = globalThis as { nodedeckSettings?: Settings };

export function activateSettings(settings: Settings): void {
  shared.nodedeckSettings = settings;
}

/** The settings that the command line resolved for this process. */
export function activeSettings(): Settings {
  if (!shared.nodedeckSettings) {
    throw new Error('Nodedeck has no settings. Start it with `nodedeck`, `npm start` or `npm run dev`.');
  }
  return shared.nodedeckSettings;
}
