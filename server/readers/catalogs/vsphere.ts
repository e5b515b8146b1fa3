/** vCenter's REST API leaves templates out of its list of VMs, so this speaks the Web Services (SOAP) API. */
import XMLBuilder from 'fast-xml-builder';
import { XMLParser } from 'fast-xml-parser';
import { listAt, stringAt, stringMapAt, valueAt, type Fields } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { parseYaml } from '@/lib/base/yaml';
import type { KubeClient } from '@/server/kube/api';
import { CatalogError, listInSession, UnauthorizedError, type Catalog, type CatalogContext } from './catalog';
import {
  passwordIn,
  readInfraCluster,
  readProviderObject,
  readSecret,
  requiredText,
  type Password,
} from './credentials';
import { requireSuccess, requireToken, send } from './https';

interface Access extends Password {
  server: string;
  thumbprint?: string;
}

const CONTROLLER_NAMESPACE = 'capv-system';
const PAGE_SIZE = 500;

const builder = new XMLBuilder({ ignoreAttributes: false });
// Attributes stay, so that a reference to a managed object can be sent back as it came.
const parser = new XMLParser({
  ignoreAttributes: false,
  removeNSPrefix: true,
  parseTagValue: false,
  isArray: (tag) => tag === 'objects' || tag === 'propSet',
});

async function controllerPassword(client: KubeClient): Promise<Password> {
  const secret = await readSecret(client, 'capv-manager-bootstrap-credentials', CONTROLLER_NAMESPACE);
  const { username, password } = stringMapAt(parseYaml(secret.required('credentials.yaml')), ['value']);
  if (username && password) return { username, password };
  throw new CatalogError(
    'The cluster has no identityRef, and the vSphere controller has no credentials of its own.',
  );
}

async function findAccess(context: CatalogContext): Promise<Access> {
  const { client } = context;
  const infra = await readInfraCluster(context);
  const place = {
    server: requiredText(infra, ['spec', 'server']),
    thumbprint: stringAt(infra, ['spec', 'thumbprint']),
  };
  const { kind, name } = stringMapAt(infra, ['spec', 'identityRef']);
  if (!name) return { ...place, ...(await controllerPassword(client)) };
  if (kind === 'Secret')
    return { ...place, ...passwordIn(await readSecret(client, name, infra.metadata.namespace)) };
  const identity = await readProviderObject(client, 'VSphereClusterIdentity', name);
  const secret = await readSecret(
    client,
    requiredText(identity, ['spec', 'secretName']),
    CONTROLLER_NAMESPACE,
  );
  return { ...place, ...passwordIn(secret) };
}

function templateQuery(view: unknown): Fields {
  return {
    specSet: {
      propSet: { type: 'VirtualMachine', pathSet: ['name', 'config.template'] },
      objectSet: {
        obj: view,
        skip: true,
        selectSet: { '@_xsi:type': 'TraversalSpec', type: 'ContainerView', path: 'view', skip: false },
      },
    },
    options: { maxObjects: PAGE_SIZE },
  };
}

function templatesIn(page: unknown): ImageOption[] {
  return listAt(page, ['objects']).flatMap((machine) => {
    const property = (name: string): string | undefined => {
      const entry = listAt(machine, ['propSet']).find((candidate) => stringAt(candidate, ['name']) === name);
      return stringAt(entry, ['val', '#text']) ?? stringAt(entry, ['val']);
    };
    const value = property('name');
    return value && property('config.template') === 'true' ? [{ value }] : [];
  });
}

async function list(
  { server, thumbprint, username, password }: Access,
  signal: AbortSignal,
): Promise<ImageOption[]> {
  const url = `${server.includes('://') ? '' : 'https://'}${server.replace(/(\/sdk)?\/*$/, '')}/sdk`;

  async function call(
    method: string,
    parameters: Fields,
    cookie?: string,
  ): Promise<{ result: unknown; cookie?: string }> {
    const body = builder.build({
      's:Envelope': {
        '@_xmlns:s': 'http://schemas.xmlsoap.org/soap/envelope/',
        '@_xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
        's:Body': { [method]: { '@_xmlns': 'urn:vim25', ...parameters } },
      },
    });
    const headers = {
      'content-type': 'text/xml; charset=utf-8',
      soapaction: 'urn:vim25/6.7',
      ...(cookie && { cookie }),
    };
    const reply = await send({ url, trust: { thumbprint }, signal, method: 'POST', headers, body });
    // A lost session is a fault of the call, or of each property in an otherwise good reply.
    if (/:type="(InvalidLogin|NotAuthenticated)"/.test(reply.text)) throw new UnauthorizedError();
    const response = valueAt(parser.parse(requireSuccess(reply).text), [
      'Envelope',
      'Body',
      `${method}Response`,
    ]);
    if (response === undefined)
      throw new CatalogError('The reply is not that of a vCenter. Check its address.');
    return {
      result: valueAt(response, ['returnval']),
      cookie: reply.headers['set-cookie']?.map((line) => line.split(';')[0]).join('; '),
    };
  }

  const { result: services } = await call('RetrieveServiceContent', {
    _this: { '@_type': 'ServiceInstance', '#text': 'ServiceInstance' },
  });
  const service = (name: string): unknown => valueAt(services, [name]);

  return listInSession({
    signIn: async () =>
      requireToken(
        (await call('Login', { _this: service('sessionManager'), userName: username, password })).cookie,
      ),
    signOut: (cookie) => call('Logout', { _this: service('sessionManager') }, cookie),
    async list(cookie) {
      const scope = { container: service('rootFolder'), type: 'VirtualMachine', recursive: true };
      const view = await call('CreateContainerView', { _this: service('viewManager'), ...scope }, cookie);
      const collector = { _this: service('propertyCollector') };
      const images: ImageOption[] = [];
      let page = await call('RetrievePropertiesEx', { ...collector, ...templateQuery(view.result) }, cookie);
      for (;;) {
        images.push(...templatesIn(page.result));
        const token = stringAt(page.result, ['token']);
        if (!token) return images;
        page = await call('ContinueRetrievePropertiesEx', { ...collector, token }, cookie);
      }
    },
  });
}

export const vsphere: Catalog<Access> = { findAccess, list };
