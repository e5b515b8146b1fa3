/** A group's image, and the one that it is to have. */
import { infrastructureRefOf, isTopology } from '@/lib/capi/group';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { variables, variablesFor } from '@/lib/capi/settings/topology';
import { imageVariableOf } from '@/lib/features/groups/image-place';
import { summariseTemplate } from '@/lib/providers';
import { guessImage, proposeImage, type ImageOption } from '@/lib/providers/images';
import type { ImageRule } from './schemas';

/** Nothing where it cannot be set: a class may work the image out from the version. */
export function settableImageOf(scope: Scope): string | undefined {
  if (!isTopology(scope.group)) {
    const template = infrastructureRefOf(scope.group)?.kind.endsWith('Template')
      ? templateOf(scope)
      : undefined;
    return template && summariseTemplate(template).image;
  }
  const variable = imageVariableOf(variablesFor(scope));
  const value = variable && variables.read(scope)[variable];
  return typeof value === 'string' ? value : undefined;
}

export interface ImageChoice {
  to: string;
  /** `known` is in a template or a catalogue, `guessed` is only named like the old one, and `kept` is the old one. */
  source: 'chosen' | 'known' | 'guessed' | 'kept';
}

export function ruleFor(
  rules: ImageRule[],
  { group, from, version, isLast }: { group: string; from: string; version?: string; isLast: boolean },
): ImageRule | undefined {
  return rules.find(
    (rule) =>
      (rule.group ?? group) === group &&
      (rule.from ?? from) === from &&
      (rule.version ? rule.version === version : isLast),
  );
}

export function proposedImage(current: string, version: string, options: ImageOption[]): ImageChoice {
  const [known, guessed] = [proposeImage(current, version, options), guessImage(current, version)];
  if (known) return { to: known, source: 'known' };
  return guessed ? { to: guessed, source: 'guessed' } : { to: current, source: 'kept' };
}
