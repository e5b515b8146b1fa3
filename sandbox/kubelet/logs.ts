import { createServer, type Server } from 'node:https';
import type { Duplex } from 'node:stream';
import { SIMULATE } from '@/sandbox/annotations';
import type { KeyPair } from '@/sandbox/host/certificates';
import type { Pod } from '@/sandbox/kube/core';
import { annotationOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { behaviourOf } from '@/sandbox/kubelet/pod-status';

function logOf(pod: Pod, container: string): string[] {
  const own = annotationOf(pod, SIMULATE.log);
  if (own !== undefined) return own.trimEnd().split('\n');
  const failed = ['crash', 'fail'].includes(behaviourOf(pod));
  return [
    `starting ${container}`,
    'reading configuration',
    failed ? 'fatal: exiting with status 1' : 'ready',
  ];
}

/** Answers the API server's requests for pod logs, whichever node it believes it is calling. */
export function serveLogs(workload: Store, tunnel: Server, serving: KeyPair): void {
  const kubelet = createServer(serving, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'https://node');
    const [, endpoint, namespace, name, container = ''] = pathname.split('/');
    const pod = endpoint === 'containerLogs' ? workload.get<Pod>('Pod', namespace, name) : undefined;
    if (!pod) {
      response.writeHead(404).end('The simulated kubelet serves only the logs of its pods.');
      return;
    }
    const lines = logOf(pod, container).map((line) => `${line}\n`);
    const tail = Number(searchParams.get('tailLines') ?? lines.length);
    response.writeHead(200, { 'content-type': 'text/plain' });
    response.end(lines.slice(Math.max(lines.length - tail, 0)).join(''));
  });
  tunnel.on('connect', (_request, socket: Duplex) => {
    socket.on('error', () => socket.destroy());
    socket.write('HTTP/1.1 200 OK\r\n\r\n', () => kubelet.emit('connection', socket));
  });
}
