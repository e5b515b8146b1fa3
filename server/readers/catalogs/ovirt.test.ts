import { expect, it } from 'vitest';
import { NO_DEADLINE, ovirtEngine, startPlatform } from '@/testing/provider-platform';
import { ovirt } from './ovirt';

it.each(['', '/', '/ovirt-engine/api'])(
  'lists all but the blank template of an engine at %j, and signs out',
  async (path) => {
    const password = 'a&b=c +ü';
    const { url, trust, requests } = await startPlatform(ovirtEngine(password));
    const images = await ovirt.list(
      { engine: url + path, trust, username: 'admin@internal', password },
      NO_DEADLINE,
    );
    expect(images.map(({ value }) => value)).toEqual(['redos-10', 'redos-8', 'redos-8']);
    expect(requests.at(-1)).toMatchObject({
      url: { pathname: '/ovirt-engine/services/sso-logout' },
      body: 'scope=ovirt-app-api&token=granted',
    });
  },
);
