import { runtime } from '@/server/runtime';

export const dynamic = 'force-dynamic';

/**
 * The console has loaded its kubeconfig and can serve. An API server out of reach does not count against that:
 * the pages are then needed to say so.
 */
export function GET(): Response {
  runtime();
  return new Response('ok\n');
}
