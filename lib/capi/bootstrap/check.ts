/** The one check of a KubeadmConfig's spec, whichever way it came in. */
import { dequal as equal } from 'dequal';
import { omit, uniqWith } from 'es-toolkit';
import { isFields, listAt, valueAt, type Path } from '@/lib/base/path';
import { fileContent, filePath } from '@/lib/capi/settings/boot-file';
import { doubtful, fatal, type BootTarget, type Fault } from './fault';
import { fileFaults, isIgnition, userNamesIn } from './files';
import { jinjaFaults, withoutJinjaTags, type TemplateText } from './jinja';
import { kubeadmFaults } from './kubeadm';
import { readPasted } from './pasting';

export const DEFAULT_USER = 'default';

const COMMAND_LISTS = ['bootCommands', 'preKubeadmCommands', 'postKubeadmCommands'];
const LINUX_COMMAND =
  /^\s*(\/(bin|etc|opt|sbin|usr)\/|for \w+ in |(apt|apt-get|bash|chmod|chown|dnf|hostnamectl|modprobe|sh|sudo|swapoff|sysctl|systemctl|yum)(\s|$))/;

/** Every text at or below `path`. */
function textsAt(config: unknown, path: Path): TemplateText[] {
  const value = valueAt(config, path);
  if (typeof value === 'string') return [{ path, text: value }];
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(isFields(value) ? value : {});
  return keys.flatMap((key) => textsAt(config, [...path, key]));
}

function commandsOf(config: unknown): TemplateText[] {
  return COMMAND_LISTS.flatMap((list) => textsAt(config, [list]));
}

/** The values that Cluster API pastes without quotes. */
function pastedTexts(config: unknown): TemplateText[] {
  return [
    ...textsAt(config, ['files']).filter(({ path }) => path[2] === 'path' || path[2] === 'owner'),
    ...textsAt(config, ['users']).filter(({ path }) => path[2] !== 'passwdFrom'),
    ...(isIgnition(config) ? [] : textsAt(config, ['ntp', 'servers'])),
  ];
}

function isReadAsMeant(field: unknown, text: string): boolean {
  const value = readPasted(text);
  if (field === 'path' && /^[^"'].* #/.test(text)) return false;
  const takesOtherTypes = field === 'sudo' || field === 'groups' || field === 'owner';
  return takesOtherTypes ? value !== undefined && !isFields(value) : typeof value === 'string';
}

function quotingFaults(config: unknown): Fault[] {
  return pastedTexts(config)
    .filter(
      ({ path, text }) => text && !isReadAsMeant(path[2], isIgnition(config) ? text : withoutJinjaTags(text)),
    )
    .map(({ path, text }) => {
      const field = path.filter((key) => typeof key === 'string');
      return fatal('bootstrap/needs-quotes', { field }, path, text);
    });
}

function templateTexts(config: unknown, phases: string[]): TemplateText[] {
  return [
    ...textsAt(config, ['files']).map((each) => ({ ...each, isFreeText: each.path[2] === 'content' })),
    ...phases.flatMap((phase) => textsAt(config, [phase])),
    // Cluster API escapes the quotes in a command before Jinja reads it.
    ...commandsOf(config).map(({ path, text }) => ({
      path,
      text: text.replace(/["\\]/g, '\\$&'),
      isFreeText: true,
    })),
    ...['ntp', 'users', 'diskSetup', 'mounts'].flatMap((part) => textsAt(config, [part])),
  ];
}

/** A list of users replaces the image's own, whose user gets the cloud's key pair and sudo. */
function loginFaults(config: unknown): Fault[] {
  const names = userNamesIn(config);
  return names.length > 0 && !names.includes(DEFAULT_USER)
    ? [doubtful('bootstrap/default-login', {}, ['users'])]
    : [];
}

function linuxScriptFaults(config: unknown): Fault[] {
  const scripts = listAt(config, ['files']).flatMap((file, index) =>
    /^#!.*\b(ba|da)?sh\b/.test(fileContent(file) ?? '')
      ? fatal(
          'bootstrap/linux-script',
          { script: filePath(file) },
          ['files', index, 'content'],
          fileContent(file),
        )
      : [],
  );
  const commands = commandsOf(config)
    .filter(({ text }) => LINUX_COMMAND.test(text))
    .map(({ path, text }) =>
      fatal('bootstrap/linux-script', { script: text.trim().split(/\s/, 1).join() }, path, text),
    );
  return [...commands, ...scripts];
}

/** Whether the two are one fault, wherever an edit has moved it. */
export function isSameFault(one: Fault, other: Fault): boolean {
  return equal(omit(one, ['path']), omit(other, ['path']));
}

/** `phases` are the parts for kubeadm that machines use: a control plane's first machine has one of its own. */
export function bootstrapFaults(config: unknown, phases: string[], target: BootTarget): Fault[] {
  const usesCloudInit = !isIgnition(config);
  const jinja = usesCloudInit ? jinjaFaults(templateTexts(config, phases)) : [];
  const others = [
    ...quotingFaults(config),
    ...fileFaults(config, target),
    ...(target.os === 'Windows' ? linuxScriptFaults(config) : []),
    ...(target.os === 'Linux' && usesCloudInit ? loginFaults(config) : []),
    ...phases.flatMap((phase) => kubeadmFaults(config, phase, target)),
  ];
  // What else seems wrong with a text that cannot be rendered is only a consequence.
  const isUnrendered = ({ path }: Fault): boolean =>
    jinja.some((fault) => fault.fatal && equal(fault.path, path));
  return uniqWith([...jinja, ...others.filter((fault) => !isUnrendered(fault))], isSameFault);
}
