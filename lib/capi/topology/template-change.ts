/** What becomes of one generated object when the template that a class asks for changes. */
import { dequal as equal } from 'dequal';
import { differences } from '@/lib/base/differences';
import { fieldsAt, isFields, valueAt, withValue, type Fields, type Path } from '@/lib/base/path';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import type { Doubt, Gap, PatchedTemplate } from './patches';

/** What Cluster API has generated from the template, with the defaults that the API server added. */
export interface Generated {
  apiVersion: string;
  content: Fields;
}

export interface TemplateChange {
  /** The fields that will change for certain. */
  changed: Path[];
  /** Why others may change. */
  doubts: Doubt[];
  /** The content afterwards, as far as it is known. */
  next?: Generated;
}

const isEmpty = (value: unknown): boolean =>
  Array.isArray(value) || isFields(value)
    ? Object.keys(value).length === 0
    : value === undefined || value === null;

function overlaps({ paths }: Gap, field: Path): boolean {
  const changed = [...TEMPLATE_SPEC, ...field].map(String);
  return paths.some((path) => path.every((key, index) => index >= changed.length || key === changed[index]));
}

/** A patch's name has no bearing on what it writes. */
function sameGap(a: Gap, b: Gap): boolean {
  return equal([a.paths, a.inputs], [b.paths, b.inputs]);
}

function generatedFrom({ template }: PatchedTemplate): Generated | undefined {
  return template && { apiVersion: template.apiVersion, content: fieldsAt(template, TEMPLATE_SPEC) ?? {} };
}

/**
 * Only what differs between `before` and `after` is carried over to `current`, because that also has defaults and
 * the work of patches that cannot be evaluated. With `catchesUp`, Cluster API has yet to act on `before` too.
 */
export function templateChange(
  before: PatchedTemplate,
  after: PatchedTemplate,
  current: Generated | undefined,
  catchesUp: boolean,
): TemplateChange {
  const [old, next] = [generatedFrom(before), generatedFrom(after)];
  const gaps = [...after.gaps, ...before.gaps];
  const newGaps = gaps.filter(
    (gap) => ![before, after].every((side) => side.gaps.some((other) => sameGap(gap, other))),
  );
  if (!old || !next) return { changed: [], doubts: newGaps.map(({ doubt }) => doubt) };

  const base = current?.apiVersion === next.apiVersion ? current : old;
  const isKnown = (field: Path): boolean => !after.gaps.some((gap) => overlaps(gap, field));
  const pending = catchesUp ? differences(base.content, next.content) : [];
  const edits = [
    ...differences(old.content, next.content),
    ...pending.filter(({ path, after: value }) => !isEmpty(value) && isKnown(path)),
  ].filter(
    ({ path, after: value }) => !equal(valueAt(base.content, path) ?? null, value ?? null) || !isKnown(path),
  );
  const open = gaps.filter(
    (gap) => gap.doubt.kind !== 'fails' && edits.some(({ path }) => overlaps(gap, path)),
  );
  const content = edits.reduce(
    (fields, { path, after: value }) => withValue(fields, path, value ?? undefined),
    base.content,
  );
  const doubtful = [...newGaps.filter((gap) => !catchesUp || gap.doubt.kind !== 'fails'), ...open];
  return {
    changed: edits.map(({ path }) => path).filter((path) => !doubtful.some((gap) => overlaps(gap, path))),
    doubts: doubtful.map(({ doubt }) => doubt),
    next: { apiVersion: next.apiVersion, content },
  };
}
