/** A user's requests are made in their name, so the console's own rights are never lent to them. */
import type { User } from './caller';
import type { KubeClient } from './api';
import { asHeaderBytes } from './endpoint';
import type { Sender } from './transport';

export function impersonating(sender: Sender, { username, groups }: User): Sender {
  const identity = {
    'impersonate-user': asHeaderBytes(username),
    'impersonate-group': groups.map(asHeaderBytes),
  };
  return { send: (request) => sender.send({ ...request, headers: { ...request.headers, ...identity } }) };
}

/** A client that does nothing, not even discovery, until `admit` has resolved. */
export function admittedBy(admit: () => Promise<void>, client: KubeClient): KubeClient {
  return {
    get: (...args) => admit().then(() => client.get(...args)),
    list: (...args) => admit().then(() => client.list(...args)),
    create: (...args) => admit().then(() => client.create(...args)),
    patch: (...args) => admit().then(() => client.patch(...args)),
    delete: (...args) => admit().then(() => client.delete(...args)),
    request: (...args) => admit().then(() => client.request(...args)),
  };
}
