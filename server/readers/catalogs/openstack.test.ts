import { expect, it } from 'vitest';
import { NO_DEADLINE, startPlatform } from '@/testing/provider-platform';
import { openstack } from './openstack';

/** The first token expires before the second page. */
async function listFrom(auth: Record<string, string>, { byId = false, region = 'two' } = {}) {
  let issued = 0;
  const { url, trust, requests } = await startPlatform(({ url, headers }) => {
    if (url.pathname === '/identity/v3/auth/tokens') {
      const endpoints = [
        { interface: 'public', region: 'one', url: `${url.origin}/one` },
        { interface: 'internal', region: 'two', url: `${url.origin}/internal` },
        { interface: 'public', region: 'two', url: `${url.origin}/image/v2.1/` },
      ];
      return {
        status: 201,
        headers: { 'x-subject-token': `t${++issued}` },
        body: { token: { catalog: [{ type: 'image', endpoints }] } },
      };
    }
    if (url.pathname !== '/image/v2/images') return { status: 404 };
    if (!url.searchParams.has('marker'))
      return { body: { images: [{ id: '1', name: 'ubuntu' }], next: '/v2/images?marker=1' } };
    return headers['x-auth-token'] === 't2'
      ? {
          body: {
            images: [
              { id: '2', name: 'flatcar' },
              { id: '3', name: null },
            ],
          },
        }
      : { status: 401 };
  });
  const access = {
    auth: { auth_url: `${url}/identity/v3/`, ...auth },
    region,
    endpointInterface: 'public',
    trust,
    byId,
  };
  return { images: await openstack.list(access, NO_DEADLINE), sent: JSON.parse(requests[0].body).auth };
}

it("lists every page of the region's images with a password, through an expired token", async () => {
  const { images, sent } = await listFrom({
    username: 'capo',
    password: 'p',
    project_name: 'k8s',
    user_domain_name: 'ldap',
    domain_id: 'd1',
  });
  expect(images).toEqual([{ value: 'ubuntu' }, { value: 'flatcar' }]);
  expect(sent).toEqual({
    identity: {
      methods: ['password'],
      password: { user: { name: 'capo', password: 'p', domain: { name: 'ldap' } } },
    },
    scope: { project: { name: 'k8s', domain: { id: 'd1' } } },
  });
});

it('sends an application credential without a scope, and offers IDs where the template has one', async () => {
  const { images, sent } = await listFrom(
    { application_credential_id: 'a', application_credential_secret: 's', project_id: 'p' },
    { byId: true },
  );
  expect(images).toEqual([{ value: '1', label: 'ubuntu' }, { value: '2', label: 'flatcar' }, { value: '3' }]);
  expect(sent).toEqual({
    identity: { methods: ['application_credential'], application_credential: { id: 'a', secret: 's' } },
  });
});

it('says when the region has no image service', async () => {
  await expect(listFrom({}, { region: 'three' })).rejects.toThrow('no public image service in three');
});

it.each([
  [{ project_name: 'k8s', user_domain_name: 'ldap' }, { project: { name: 'k8s', domain: { name: 'ldap' } } }],
  [
    { project_name: 'k8s', user_domain_name: 'ldap', default_domain: 'd2' },
    { project: { name: 'k8s', domain: { id: 'd2' } } },
  ],
  [{ trust_id: 't1' }, { 'OS-TRUST:trust': { id: 't1' } }],
])('asks for the scope that %j means', async (auth, scope) => {
  expect((await listFrom({ username: 'capo', password: 'p', ...auth })).sent.scope).toEqual(scope);
});
