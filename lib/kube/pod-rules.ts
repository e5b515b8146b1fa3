/** The rules that place a pod relative to other pods. */
import { dequal as equal } from 'dequal';
import { uniqWith } from 'es-toolkit';
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';
import { labelOf, type StringMap } from './object';
import { toSelector, type Selector } from './selector';

export interface PodAffinityTerm {
  topologyKey: string;
  /** Without one, the term matches no pod. */
  selector?: Selector;
  /** With neither of these two, the term covers the namespace of its own pod. Otherwise it covers their union. */
  namespaces?: string[];
  namespaceSelector?: Selector;
}

export interface WeightedTerm {
  term: PodAffinityTerm;
  /** Negative for anti-affinity. */
  weight: number;
}

export interface SpreadConstraint {
  topologyKey: string;
  maxSkew: number;
  minDomains: number;
  selector?: Selector;
  honorsNodeAffinity: boolean;
  honorsTaints: boolean;
}

export interface PodRules {
  podAffinity?: PodAffinityTerm[];
  podAntiAffinity?: PodAffinityTerm[];
  spread?: SpreadConstraint[];
  /** These two never leave their own pod Pending. But where it lands decides where other pods fit. */
  preferredTerms?: WeightedTerm[];
  preferredSpread?: SpreadConstraint[];
}

const WEIGHT_SIGNS = Object.entries({ podAffinity: 1, podAntiAffinity: -1 });
const LABEL_KEY_OPERATORS = { matchLabelKeys: 'In', mismatchLabelKeys: 'NotIn' };

/** The rule's selector, narrowed by those of `matchLabelKeys` and `mismatchLabelKeys` that the labels have. */
function selectorOf(rule: unknown, labels: StringMap): Selector | undefined {
  const selector = toSelector(valueAt(rule, ['labelSelector']));
  const added = Object.entries(LABEL_KEY_OPERATORS).flatMap(([field, operator]) =>
    listAt(rule, [field])
      .map(String)
      .flatMap((key) => {
        const value = labelOf(labels, key);
        return value === undefined ? [] : { key, operator, values: [value] };
      }),
  );
  return selector && added.length > 0 ? uniqWith([...selector, ...added], equal) : selector;
}

function toTerm(term: unknown, labels: StringMap): PodAffinityTerm {
  const namespaces = listAt(term, ['namespaces']).map(String);
  const namespaceSelector = toSelector(valueAt(term, ['namespaceSelector']));
  return {
    topologyKey: stringAt(term, ['topologyKey']) ?? '',
    selector: selectorOf(term, labels),
    ...(namespaces.length > 0 && { namespaces }),
    ...(namespaceSelector && { namespaceSelector }),
  };
}

function termsOf(podSpec: unknown, field: string, labels: StringMap): PodAffinityTerm[] {
  return listAt(podSpec, ['affinity', field, 'requiredDuringSchedulingIgnoredDuringExecution']).map((term) =>
    toTerm(term, labels),
  );
}

function preferredTermsOf(podSpec: unknown, labels: StringMap): WeightedTerm[] {
  return WEIGHT_SIGNS.flatMap(([field, sign]) =>
    listAt(podSpec, ['affinity', field, 'preferredDuringSchedulingIgnoredDuringExecution']).map((entry) => ({
      term: toTerm(valueAt(entry, ['podAffinityTerm']), labels),
      weight: sign * (numberAt(entry, ['weight']) ?? 0),
    })),
  );
}

function spreadOf(podSpec: unknown, labels: StringMap, isRequired: boolean): SpreadConstraint[] {
  return listAt(podSpec, ['topologySpreadConstraints'])
    .filter((constraint) => (stringAt(constraint, ['whenUnsatisfiable']) !== 'ScheduleAnyway') === isRequired)
    .map((constraint) => ({
      topologyKey: stringAt(constraint, ['topologyKey']) ?? '',
      maxSkew: numberAt(constraint, ['maxSkew']) ?? 1,
      minDomains: numberAt(constraint, ['minDomains']) ?? 1,
      selector: selectorOf(constraint, labels),
      honorsNodeAffinity: stringAt(constraint, ['nodeAffinityPolicy']) !== 'Ignore',
      honorsTaints: stringAt(constraint, ['nodeTaintsPolicy']) === 'Honor',
    }));
}

function rulesOf(podSpec: unknown, affinityLabels: StringMap, spreadLabels: StringMap): PodRules {
  const podAffinity = termsOf(podSpec, 'podAffinity', affinityLabels);
  const podAntiAffinity = termsOf(podSpec, 'podAntiAffinity', affinityLabels);
  const spread = spreadOf(podSpec, spreadLabels, true);
  const preferredTerms = preferredTermsOf(podSpec, affinityLabels);
  const preferredSpread = spreadOf(podSpec, spreadLabels, false);
  return {
    ...(podAffinity.length > 0 && { podAffinity }),
    ...(podAntiAffinity.length > 0 && { podAntiAffinity }),
    ...(spread.length > 0 && { spread }),
    ...(preferredTerms.length > 0 && { preferredTerms }),
    ...(preferredSpread.length > 0 && { preferredSpread }),
  };
}

/** The API server has folded the label keys into a Pod's affinity terms. Those of spread are left to the scheduler. */
export function podRulesOf(podSpec: unknown, labels: StringMap): PodRules {
  return rulesOf(podSpec, {}, labels);
}

export function templateRulesOf(podSpec: unknown, labels: StringMap): PodRules {
  return rulesOf(podSpec, labels, labels);
}
