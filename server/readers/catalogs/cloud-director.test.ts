import { expect, it } from 'vitest';
import { NO_DEADLINE, startPlatform } from '@/testing/provider-platform';
import { cloudDirector } from './cloud-director';

const PAGES = [
  [
    { name: 'ubuntu', catalogName: 'public' },
    { name: 'not in a catalog', catalogName: null },
  ],
  [{ name: 'ubuntu', catalogName: 'ours' }],
];
const LOGINS = {
  '/cloudapi/1.0.0/sessions': `Basic ${btoa('capvcd@acme:p')}`,
  '/cloudapi/1.0.0/sessions/provider': `Basic ${btoa('admin@system:p')}`,
};
const TOKENS = { '/oauth/tenant/acme/token': 'tenant-token', '/oauth/provider/token': 'system-token' };

it.each([
  [{ username: 'capvcd', password: 'p' }, 'vAppTemplate', 'DELETE'],
  [{ username: 'system/admin', password: 'p' }, 'adminVAppTemplate', 'DELETE'],
  [{ refreshToken: 'tenant-token' }, 'vAppTemplate', 'GET'],
  [{ refreshToken: 'system-token' }, 'adminVAppTemplate', 'GET'],
])('lists every page with %j', async (credentials, type, lastMethod) => {
  const { url, trust, requests } = await startPlatform(
    ({ url: { pathname, searchParams }, headers, body }) => {
      if (pathname in LOGINS)
        return headers.authorization === LOGINS[pathname]
          ? { headers: { 'x-vmware-vcloud-access-token': 't' } }
          : { status: 401 };
      if (pathname in TOKENS)
        return body.endsWith(`=${TOKENS[pathname]}`) ? { body: { access_token: 't' } } : { status: 400 };
      if (headers.authorization !== 'Bearer t' || searchParams.get('type') !== type) return { status: 403 };
      return { body: { total: 3, record: PAGES[Number(searchParams.get('page')) - 1] } };
    },
  );
  const images = await cloudDirector.list({ site: url, org: 'acme', trust, ...credentials }, NO_DEADLINE);
  expect(images).toEqual([{ value: 'ubuntu', label: 'ubuntu (in public, ours)' }]);
  expect(requests.at(-1).method).toBe(lastMethod);
});
