/** cloud-init renders the whole user data as one Jinja template, and runs none of it when that fails. */
import type { Path } from '@/lib/base/path';
import { fatal, faultThatIs, type Fault } from './fault';

/** One of the texts that make up the user data. */
export interface TemplateText {
  path: Path;
  text: string;
  /** A file or a command, in which a misread variable spoils the text but need not stop the machine. */
  isFreeText?: boolean;
}

/** The keys of cloud-init's instance data, with those of `v1`, which it repeats at the top, and Jinja's own words. */
const KNOWN_WORDS = new Set(
  `ds v1 availability_zone base64_encoded_keys cloud_id cloud_name distro distro_release distro_version features
  instance_id kernel_release local_hostname machine merged_cfg merged_system_cfg platform public_ssh_keys
  python_version region sensitive_keys subplatform sys_info sys_platform system_info system_platform userdata variant
  vendordata dict range not true false none True False None`.split(/\s+/),
);

const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
const BLOCKS = ['if', 'for', 'raw', 'macro', 'call', 'filter', 'with', 'block'];
const STATEMENTS = ['elif', 'else', 'set', 'endset', 'do'];
const EXCERPT_LENGTH = 30;

/** What carries over from one text to the next: a block may begin in one command and end in another. */
interface Rendering {
  open: { block: string; unclosed: Fault }[];
  definesVariables: boolean;
}

/** A tag stands for a value that only the machine knows. */
export function withoutJinjaTags(text: string): string {
  return text.replace(/\{\{[^{}]*\}\}|\{%[^%]*%\}/g, 'x');
}

function readStatement(word: string, rendering: Rendering, broken: Fault): Fault[] {
  const { open } = rendering;
  rendering.definesVariables ||= ['set', 'for', 'macro', 'with'].includes(word);
  if (BLOCKS.includes(word)) open.push({ block: word, unclosed: broken });
  else if (word === `end${open.at(-1)?.block}`) open.pop();
  else if (!STATEMENTS.includes(word)) return [broken];
  return [];
}

function readExpression(body: string, source: TemplateText, rendering: Rendering, broken: Fault): Fault[] {
  const code = body.replace(/"[^"\\]*"|'[^']*'/g, '0');
  if (!/^[\w([{]/.test(code) || /[$\\?@#;&^`"']/.test(code)) return [broken];
  const variable = /^[a-z_]\w*/i.exec(code)?.[0];
  if (!variable || KNOWN_WORDS.has(variable) || rendering.definesVariables || /\|\s*default\b/.test(code))
    return [];
  // An unknown variable by itself is only replaced by a marker. Reading a field of it raises an error.
  const raises = code !== variable && !/^\w+\s*\|/.test(code);
  const make = faultThatIs(raises || !source.isFreeText);
  return [make('bootstrap/jinja-variable', { variable }, source.path, source.text)];
}

function readText(source: TemplateText, rendering: Rendering): Fault[] {
  const { text, path } = source;
  const faults: Fault[] = [];
  const [anyTag, endOfRaw] = [/\{[{%#]/g, /\{%(?=[+-]?\s*endraw)/g];
  for (let offset = 0; ;) {
    const opener = rendering.open.at(-1)?.block === 'raw' ? endOfRaw : anyTag;
    opener.lastIndex = offset;
    const match = opener.exec(text);
    if (!match) return faults;
    const { 0: mark, index: start } = match;
    const end = text.indexOf(CLOSERS[mark] ?? '', start + 2);
    offset = end < 0 ? text.length : end + 2;
    const [excerpt = ''] = text.slice(start, Math.min(offset, start + EXCERPT_LENGTH)).split('\n');
    const broken = fatal('bootstrap/jinja-syntax', { excerpt }, path, text);
    const body = text
      .slice(start + 2, end)
      .replace(/^[+-]|[+-]$/g, '')
      .trim();
    if (end < 0) faults.push(broken);
    else if (mark === '{{') faults.push(...readExpression(body, source, rendering, broken));
    else if (mark === '{%') faults.push(...readStatement(/^\w*/.exec(body)?.[0] ?? '', rendering, broken));
  }
}

/** The worst fault of each text. They come in the order that they have in the user data. */
export function jinjaFaults(texts: TemplateText[]): Fault[] {
  const rendering: Rendering = { open: [], definesVariables: false };
  const faults = texts.flatMap((source) => {
    const own = readText(source, rendering);
    return own.find((fault) => fault.fatal) ?? own.slice(0, 1);
  });
  return [...faults, ...rendering.open.slice(0, 1).map(({ unclosed }) => unclosed)];
}
