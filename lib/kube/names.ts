/** Kubernetes' rules for names and labels. Each function returns what is wrong and the cure, or nothing. */

const NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/;
const NAME_RULE = 'Use up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end.';

export function labelValueProblem(value: string): string | undefined {
  return value === '' || NAME.test(value) ? undefined : `"${value}" is not a valid value. ${NAME_RULE}`;
}

export function labelNameProblem(name: string): string | undefined {
  return NAME.test(name) ? undefined : `"${name}" is not a valid name. ${NAME_RULE}`;
}

export function labelKeyProblem(key: string): string | undefined {
  const prefix = prefixOf(key);
  if (prefix === undefined) return labelNameProblem(key);
  if (prefix.length > 253 || !prefix.split('.').every((part) => DNS_LABEL.test(part))) {
    return `"${key}" is not a valid key. Before the slash, put a lower-case domain such as example.com.`;
  }
  return labelNameProblem(key.slice(prefix.length + 1));
}

export function dnsLabelProblem(name: string): string | undefined {
  if (name.length <= 63 && DNS_LABEL.test(name)) return undefined;
  return 'Use 1 to 63 lower-case letters, digits or "-", with a letter or digit at each end.';
}

function prefixOf(key: string): string | undefined {
  return key.includes('/') ? key.slice(0, key.indexOf('/')) : undefined;
}

/** Whether a key's prefix is `domain` or one of its subdomains. */
export function inDomain(key: string, domain: string): boolean {
  const prefix = prefixOf(key);
  return prefix === domain || !!prefix?.endsWith(`.${domain}`);
}
