import { expect, it } from 'vitest';
import { NO_DEADLINE, startPlatform } from '@/testing/provider-platform';
import { vsphere } from './vsphere';

const envelope = (body: string) =>
  `<?xml version="1.0"?><soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><soapenv:Body>${body}</soapenv:Body></soapenv:Envelope>`;
const fault = (type: string) => ({
  status: 500,
  body: envelope(`<soapenv:Fault><detail><${type}Fault xsi:type="${type}"/></detail></soapenv:Fault>`),
});
const property = (name: string, type: string, value: unknown) =>
  `<propSet><name>${name}</name><val xsi:type="xsd:${type}">${value}</val></propSet>`;
const machine = (name: string, template: boolean) =>
  `<objects><obj type="VirtualMachine">vm-1</obj>${property('config.template', 'boolean', template)}${property('name', 'string', name)}</objects>`;

const RESULTS = {
  RetrieveServiceContent:
    '<rootFolder type="Folder">group-d1</rootFolder><propertyCollector type="PropertyCollector">collector</propertyCollector><viewManager type="ViewManager">views</viewManager><sessionManager type="SessionManager">sessions</sessionManager>',
  RetrievePropertiesEx: `<token>0</token>${machine('web-1', false)}${machine('R&amp;D', true)}`,
  ContinueRetrievePropertiesEx: machine('2404', true),
};

/** `lostSessions` of its sessions expire between the two pages. */
async function listFrom({ lostSessions = 0, password = 'a<b&c' }) {
  const calls: string[] = [];
  let session = 0;
  const { url, certificate, requests } = await startPlatform(({ body, headers }) => {
    const method = /:Body><(\w+) xmlns="urn:vim25"/.exec(body)[1];
    calls.push(method);
    const result =
      method === 'CreateContainerView'
        ? '<returnval type="ContainerView">view-1</returnval>'
        : `<returnval>${RESULTS[method] ?? ''}</returnval>`;
    const reply = { body: envelope(`<${method}Response xmlns="urn:vim25">${result}</${method}Response>`) };
    if (method === 'RetrieveServiceContent') return reply;
    if (method === 'Login') {
      if (!body.includes('<password>a&lt;b&amp;c</password>')) return fault('InvalidLogin');
      return { ...reply, headers: { 'set-cookie': `vmware_soap_session="${++session}"; Path=/; Secure` } };
    }
    const expired = method.startsWith('Continue') && session <= lostSessions;
    return expired || headers.cookie !== `vmware_soap_session="${session}"`
      ? fault('NotAuthenticated')
      : reply;
  });
  const access = {
    server: new URL(url).host,
    thumbprint: certificate.fingerprint,
    username: 'capv',
    password,
  };
  const images = await vsphere.list(access, NO_DEADLINE).catch((error) => error.message);
  return { images, calls, requests };
}

it('lists the templates of every page, and signs out', async () => {
  const { images, calls, requests } = await listFrom({});
  expect(images).toEqual([{ value: 'R&D' }, { value: '2404' }]);
  expect(calls.at(-1)).toBe('Logout');
  expect(requests[2].body).toContain('<container type="Folder">group-d1</container>');
  expect(requests[3].body).toContain(
    '<obj type="ContainerView">view-1</obj><skip>true</skip><selectSet xsi:type="TraversalSpec">',
  );
  expect(requests[4].body).toContain('<_this type="PropertyCollector">collector</_this><token>0</token>');
});

it('starts over once when the session expires, and no more', async () => {
  expect((await listFrom({ lostSessions: 1 })).images).toHaveLength(2);
  expect((await listFrom({ lostSessions: 2 })).images).toContain('refused');
});

it('does not repeat a refused sign-in', async () => {
  const { images, calls } = await listFrom({ password: 'wrong' });
  expect(images).toContain('refused');
  expect(calls).toEqual(['RetrieveServiceContent', 'Login']);
});
