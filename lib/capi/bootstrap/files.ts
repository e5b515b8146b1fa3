/** Whether a configuration's files can be written. One that cannot ends the step, before kubeadm's own file. */
import { compact } from 'es-toolkit';
import { listAt, stringAt } from '@/lib/base/path';
import { doubtful, fatal, faultThatIs, within, type BootTarget, type Fault } from './fault';
import { fateAsBlock, isJinja, unpastableCodePoint, withoutPastingQuotes } from './pasting';

/** Users and groups that the usual Linux images have before cloud-init adds any. */
const SYSTEM_ACCOUNTS = ['root', 'adm', 'bin', 'daemon', 'nobody', 'sys', 'users'];

/** On Windows these are on the system drive, and kubeadm, the kubelet and Cluster API use them there too. */
const SHARED_WITH_WINDOWS = /^\/(etc\/kubernetes|etc\/nodedeck\/kubeadm-patches|var\/lib\/kubelet|run|k)\//;
const WINDOWS_PATH = /^[a-z]:[\\/]/i;

export const isIgnition = (config: unknown): boolean => stringAt(config, ['format']) === 'ignition';

export const userNameOf = (user: unknown): string => withoutPastingQuotes(stringAt(user, ['name']) ?? '');
export const userNamesIn = (config: unknown): string[] => listAt(config, ['users']).map(userNameOf);

/** The user and the group in `owner` that an image may lack. */
export function addedAccounts(owner: string): string[] {
  return compact(owner.split(':').map((name) => name.trim())).filter(
    (name) => !SYSTEM_ACCOUNTS.includes(name),
  );
}

export function pathFaults(file: string, { os }: BootTarget): Fault[] {
  if (os === 'Linux') return WINDOWS_PATH.test(file) ? [fatal('bootstrap/file-path', { file })] : [];
  return file.startsWith('/') && !SHARED_WITH_WINDOWS.test(file)
    ? [fatal('bootstrap/linux-path', { file })]
    : [];
}

function isBase64(text: string): boolean {
  const digits = text.replace(/\s/g, '');
  return digits.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(digits);
}

function contentFaults(file: string, content: string, encoding: string, config: unknown): Fault[] {
  const codePoint = unpastableCodePoint(content);
  if (codePoint !== undefined) return [fatal('bootstrap/file-character', { file, codePoint }, [], content)];
  const fate = fateAsBlock(content);
  if (fate === 'unreadable' || (isIgnition(config) && /^[ \n]*\t/.test(content)))
    return [fatal('bootstrap/file-indent', { file }, [], content)];
  if (encoding.endsWith('base64'))
    return isBase64(content) || isJinja(content)
      ? []
      : [fatal('bootstrap/file-base64', { file }, [], content)];
  return fate === 'altered' ? [doubtful('bootstrap/file-altered', { file }, [], content)] : [];
}

/** cloud-init writes files before it creates users. Only `bootCommands` run earlier. */
function ownerFaults(file: string, owner: string, config: unknown): Fault[] {
  const early = listAt(config, ['bootCommands'])
    .join(' ')
    .split(/[^\w.-]+/);
  const missing = addedAccounts(owner).filter((name) => !early.includes(name));
  const created = userNamesIn(config);
  if (missing.some((name) => /^\d+$/.test(name)))
    return [fatal('bootstrap/owner-is-number', { file, owner })];
  if (missing.some((name) => created.includes(name)))
    return [fatal('bootstrap/owner-too-early', { file, owner })];
  return missing.length > 0 ? [doubtful('bootstrap/owner-unknown', { file, owner })] : [];
}

/** Ignition gets the mode as a bare number, which is octal only with a leading zero. */
function modeFaults(file: string, mode: string, config: unknown): Fault[] {
  const ignition = isIgnition(config);
  if (!mode) return ignition ? [fatal('bootstrap/file-mode-missing', { file })] : [];
  const isOctal = (ignition ? /^0[0-7]{3,4}$/ : /^(0o?)?[0-7]{3,4}$/).test(mode);
  return isOctal
    ? []
    : [faultThatIs(ignition || mode.includes("'"))('bootstrap/file-mode', { file }, [], mode)];
}

export function fileFaults(config: unknown, target: BootTarget): Fault[] {
  return listAt(config, ['files']).flatMap((entry, index) => {
    const field = (name: string): string => stringAt(entry, [name]) ?? '';
    const file = field('path');
    const isRelative = isIgnition(config) && !/^["']?\//.test(file);
    const hasOwners = !isIgnition(config) && target.os === 'Linux';
    return within(
      ['files', index],
      [
        ...within(['path'], isRelative ? [fatal('bootstrap/file-path', { file })] : pathFaults(file, target)),
        ...within(['content'], contentFaults(file, field('content'), field('encoding'), config)),
        ...within(['owner'], hasOwners ? ownerFaults(file, field('owner'), config) : []),
        ...within(['permissions'], modeFaults(file, field('permissions'), config)),
      ],
    );
  });
}
