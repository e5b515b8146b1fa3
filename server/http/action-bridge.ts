/**
 * The only part of the server that Next.js bundles. Its server actions call across to the command's bundle, so that
 * every other module exists once. Nothing but `globalThis` is common to both bundles.
 */
import type { Actions } from '@/lib/api/actions';

export type ServerActions = {
  [Name in keyof Actions]: (
    headers: Headers,
    ...request: Parameters<Actions[Name]>
  ) => ReturnType<Actions[Name]>;
};

const shared = globalThis as { nodedeckActions?: ServerActions };

export function provideActions(actions: ServerActions): void {
  shared.nodedeckActions = actions;
}

export function serverActions(): ServerActions {
  if (!shared.nodedeckActions)
    throw new Error(
      "Nodedeck's server is not running. Start it with `nodedeck`, `npm start` or `npm run dev`.",
    );
  return shared.nodedeckActions;
}
