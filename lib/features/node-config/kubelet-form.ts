/** A kubelet configuration as the texts of its form, and back. */
import { isFields, valueAt, withValue, type Fields } from '@/lib/base/path';
import { parseQuantity } from '@/lib/kube/quantity';
import { readNumber, type Reading } from '@/lib/base/reading';
import { cleanInput } from '@/lib/base/text';
import { formatYaml, parseYaml } from '@/lib/base/yaml';
import { KUBELET_FIELDS, type KubeletField } from '@/lib/capi/kubelet/fields';
import { withAllThresholds } from '@/lib/capi/kubelet/rules';
import { KUBELET_CONFIGURATION } from '@/lib/capi/kubelet/schema';
import { asMeant } from '@/lib/capi/kubelet/value-type';

export interface KubeletTexts {
  /** In the order of `KUBELET_FIELDS`. */
  fields: string[];
  rest: string;
}

/** `name` is the control's, within the form. */
export interface FormProblem {
  name: string;
  message: string;
}

export const controlOf = (field: KubeletField | undefined): string =>
  field ? `kubelet.fields.${KUBELET_FIELDS.indexOf(field)}` : 'kubelet.rest';

export function kubeletTexts(config: Fields): KubeletTexts {
  const rest = KUBELET_FIELDS.reduce((left, { path }) => withValue(left, path, undefined), config);
  return {
    fields: KUBELET_FIELDS.map(({ path }) => String(valueAt(config, path) ?? '')),
    rest: Object.keys(rest).length > 0 ? formatYaml(rest) : '',
  };
}

/** To Kubernetes a bare number is bytes and `500m` half of one, which nobody means here. */
function readSize(text: string, example: string): Reading {
  if (text === '0') return { value: text };
  const [, digits, prefix] = /^([\d.,]+) ?([kmgt])i?b?$/i.exec(text) ?? [];
  if (!digits || !prefix) return { problem: `Give a size with its unit, such as ${example}.` };
  const amount = readNumber(digits);
  return 'problem' in amount ? amount : { value: `${amount.value}${prefix.toUpperCase()}i` };
}

function readField({ unit }: KubeletField, text: string): Reading {
  const percent = /^([\d.,]+) ?%$/.exec(text)?.[1];
  if (unit === 'count' || unit === 'percent')
    return readNumber(unit === 'percent' ? (percent ?? text) : text);
  if (unit === 'bytes') return readSize(text, '512Mi or 1Gi');
  if (unit === 'cpu') {
    const cores = text.replace(/ ?(m)$| ?(cores?|v?cpus?)$/i, (_, milli?: string) => (milli ? 'm' : ''));
    const amount = cores.endsWith('m') ? { value: cores } : readNumber(cores);
    return 'value' in amount && parseQuantity(amount.value) !== undefined
      ? { value: String(amount.value) }
      : { problem: 'Give cores, such as 0.5 or 500m.' };
  }
  if (!percent && unit === 'threshold') return readSize(text, '500Mi, or a share such as 10%');
  const amount = readNumber(percent ?? text);
  return 'problem' in amount ? amount : { value: `${amount.value}${percent ? '%' : ''}` };
}

function readRest(text: string): { value: Fields } | { problem: string } {
  const parsed = parseYaml(text);
  if ('problem' in parsed) return { problem: `Line ${parsed.problem.line}: ${parsed.problem.message}` };
  const given = parsed.value ?? {};
  if (!isFields(given)) return { problem: 'Give settings as name: value, one on each line.' };
  const { apiVersion, kind, ...value } = asMeant(KUBELET_CONFIGURATION, given) as Fields;
  const twice = KUBELET_FIELDS.find(({ path }) => valueAt(value, path) !== undefined);
  return twice
    ? { problem: `${twice.path.join('.')} has a field of its own. Give it under "${twice.label}".` }
    : { value };
}

/** A text that was not touched keeps its stored value, however that is spelt. */
export function readKubeletTexts(
  opened: Fields,
  texts: KubeletTexts,
): { config: Fields; problems: FormProblem[] } {
  const initial = kubeletTexts(opened);
  const problems: FormProblem[] = [];
  let config = opened;
  if (texts.rest !== initial.rest) {
    const rest = readRest(texts.rest);
    if ('problem' in rest) problems.push({ name: controlOf(undefined), message: rest.problem });
    else
      config = KUBELET_FIELDS.reduce(
        (all, { path }) => withValue(all, path, valueAt(opened, path)),
        rest.value,
      );
  }
  for (const [index, field] of KUBELET_FIELDS.entries()) {
    const text = cleanInput(texts.fields[index] ?? '');
    if (text === initial.fields[index]) continue;
    const reading = text ? readField(field, text) : { value: undefined };
    if ('problem' in reading) problems.push({ name: controlOf(field), message: reading.problem });
    else config = withValue(config, field.path, reading.value);
  }
  return { config: withAllThresholds(opened, config), problems };
}
