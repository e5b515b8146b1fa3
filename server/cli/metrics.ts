/** The port for Prometheus, and what only the process as a whole can measure. */
import type { RequestListener } from 'node:http';
import { collectDefaultMetrics, Gauge, Histogram } from 'prom-client';
import { BASE_PATH } from '@/lib/api/urls';
import { phaseOf } from '@/lib/features/operations/schedule';
import type { Fleet } from '@/server/fleet/fleet';
import type { Runtime } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import { metrics } from '@/server/metrics';
import { isTrusted } from '@/server/readers/operation-record';
import { readOperations } from '@/server/readers/operations';
import { groupGauges } from './group-metrics';

const { registry } = metrics;

const requests = new Histogram({
  name: 'nodedeck_request_duration_seconds',
  help: 'How long requests took, event streams apart.',
  labelNames: ['route', 'status'],
  buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
  registers: [registry],
});

/** Only a route that has answered is named, so that no request can make up a label. */
function routeOf(method: string | undefined, path: string, status: number): string {
  if (method !== 'GET') return 'action';
  const name = /^\/api\/(?:clusters\/[^/?]+\/[^/?]+\/)?([a-z-]+)/.exec(path)?.[1];
  return name ? (status === 200 ? name : 'api') : 'page';
}

export function timed(handle: RequestListener): RequestListener {
  return (request, response) => {
    const path = request.url?.slice(BASE_PATH.length) ?? '';
    const stop = path === '/api/events' ? undefined : requests.startTimer();
    response.once('finish', () =>
      stop?.({ route: routeOf(request.method, path, response.statusCode), status: response.statusCode }),
    );
    handle(request, response);
  };
}

function watchGauge(fleet: Fleet, name: string, help: string, figure: 'objects' | 'lagSeconds'): Gauge {
  return new Gauge({
    name,
    help,
    labelNames: ['cluster', 'kind'],
    registers: [registry],
    collect() {
      this.reset();
      // A kind may have several watches, and the last to be set is the largest.
      const watches = fleet.figures().sort((a, b) => a[figure] - b[figure]);
      for (const { cluster, kind, [figure]: value } of watches) this.set({ cluster, kind }, value);
    },
  });
}

function operationGauge(runtime: Runtime): Gauge {
  return new Gauge({
    name: 'nodedeck_operations',
    help: 'The operations that are kept, by phase. One that does not verify counts as unverified.',
    labelNames: ['phase'],
    registers: [registry],
    async collect() {
      const { records } = await readOperations(runtime);
      const phases = records.map((record) =>
        isTrusted(record) ? phaseOf(record.operation, Date.now()) : 'unverified',
      );
      for (const phase of ['waiting', 'running', 'halted', 'succeeded', 'cancelled', 'unverified'])
        this.set({ phase }, phases.filter((each) => each === phase).length);
    },
  });
}

export function metricsHandler(runtime: Runtime): RequestListener {
  const { fleet } = runtime;
  operationGauge(runtime);
  const measureGroups = groupGauges(runtime, registry);
  collectDefaultMetrics({ register: registry });
  watchGauge(fleet, 'nodedeck_cache_objects', 'Objects in the watch cache.', 'objects');
  watchGauge(
    fleet,
    'nodedeck_watch_lag_seconds',
    'Time since a watch last proved to be current. Up to 20 is normal.',
    'lagSeconds',
  );
  return (request, response) => {
    if (request.url !== '/metrics') response.writeHead(404).end();
    else
      void measureGroups()
        .catch((error: unknown) => log.warn({ reason: errorMessage(error) }, 'groups not measured'))
        .then(() => registry.metrics())
        .then((text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text));
  };
}
