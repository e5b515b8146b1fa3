/**
 * The only part of the server that Next.js bundles. Its server actions call across to the command's bundle, so that
 * every other module exists once. Nothing but `globalThis` is common to both bundles.
 */
import type { ApplyRequest, PreviewRequest } from '@/lib/api/changes';
import type { ApplyResult, PreviewResult } from '@/lib/api/review';

export interface ServerActions {
  preview(headers: Headers, request: PreviewRequest): Promise<PreviewResult>;
  apply(headers: Headers, request: ApplyRequest): Promise<ApplyResult>;
}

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
