import { BlockList, isIP } from 'node:net';

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose, by Go's rules, which kubectl follows. */
export function proxyFromEnvironment(
  server: URL,
  env: Record<string, string | undefined>,
): string | undefined {
  const read = (name: string): string => (env[name] || env[name.toLowerCase()] || '').trim();
  const secure = server.protocol === 'https:';
  const proxy = read(secure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const host = bareHost(server);
  const port = server.port || (secure ? '443' : '80');
  const exceptions = ['127.0.0.0/8', '::1', ...read('NO_PROXY').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exceptions.some((rule) => covers(rule.trim(), host, port))) {
    return undefined;
  }
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** Without the brackets of an IPv6 address. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function covers(rule: string, host: string, port: string): boolean {
  if (rule === '*') return true;
  const [address = '', bits] = rule.split('/');
  if (isIP(address)) return inSubnet(host, address, bits);
  const [, name = rule, rulePort = port] = /^\[?(.*?)\]?:(\d+)$/.exec(rule) ?? [];
  if (!name || rulePort !== port) return false;
  if (isIP(name)) return inSubnet(host, name);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function inSubnet(host: string, address: string, bits?: string): boolean {
  const [family, width] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) !== isIP(address) || !/^\d+$/.test(bits ?? '0') || Number(bits) > width) return false;
  const subnet = new BlockList();
  subnet.addSubnet(address, Number(bits ?? width), family);
  return subnet.check(host, family);
}
