/** All of the console but Next.js and the ports. `npm run dev` replaces it after each edit. */
import type { RequestListener } from 'node:http';
import { BASE_PATH } from '@/lib/api/urls';
import { stopDrains } from '@/server/changes/nodes/drain/runs';
import { OperationRunner } from '@/server/changes/operations/runner';
import { TimelineRecorder } from '@/server/changes/timeline/recorder';
import { createFleet } from '@/server/fleet/fleet';
import { provideActions } from '@/server/http/action-bridge';
import { createActions } from '@/server/http/actions';
import { EventStreams } from '@/server/http/events';
import { createRouter } from '@/server/http/router';
import type { Settings } from '@/server/settings';
import { metricsHandler, timed } from './metrics';

export interface Backend {
  answer: RequestListener;
  answerMetrics: RequestListener;
  close(): Promise<void>;
}

export function startBackend(settings: Settings, pages: RequestListener): Backend {
  const base = {
    settings: { ...settings, timeline: settings.timeline && !settings.readOnly },
    fleet: createFleet(settings),
  };
  const runner = settings.readOnly ? undefined : new OperationRunner(base);
  const runtime = { ...base, runner };
  const recorder = base.settings.timeline ? new TimelineRecorder(base) : undefined;
  const streams = new EventStreams();
  provideActions(createActions(runtime));
  return {
    answer: timed(createRouter({ runtime, streams, pages, basePath: BASE_PATH })),
    answerMetrics: metricsHandler(runtime),
    async close() {
      await Promise.all([runner?.stop(), recorder?.stop(), stopDrains()]);
      streams.closeAll();
      runtime.fleet.close();
    },
  };
}
