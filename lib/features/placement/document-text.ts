/** A rule as the text that people write, in JSON or YAML. */
import type { Path } from '@/lib/base/path';
import { linesIn, parseYaml, type YamlProblem } from '@/lib/base/yaml';
import { readYamlDocument } from '@/lib/base/yaml-dialects';
import { documentSchema, toScheduling } from './document';
import { describeProblem, ruleProblems, type Level } from './problems';
import type { Rule } from './rule';

export interface Reading {
  /** Missing when the text is no document at all. A rule with problems can be shown, but not saved. */
  rule?: Rule;
  problems: YamlProblem[];
}

const NOTHING = 'There is no document here. To clear all terms, write {}.';

export function readDocument(text: string, level: Level): Reading {
  const checked = parseYaml(text);
  if ('problem' in checked) return { problems: [checked.problem] };
  if (checked.value === undefined || checked.value === null)
    return { problems: [{ line: 1, message: NOTHING }] };

  // Label values are text, so `1.10` and `true` are read as they are written.
  const value: unknown = readYamlDocument(text, 'text').document.toJS();
  const lineOf = linesIn(text);
  const at = (path: Path, message: string): YamlProblem => ({ line: lineOf(path), message });
  const { data: rule, error } = documentSchema.safeParse(value);
  if (!rule) {
    return {
      problems: error.issues.map((issue) => {
        const path = issue.path as string[];
        const place = issue.code === 'unrecognized_keys' ? [...path, ...issue.keys.slice(0, 1)] : path;
        return at(place, path.length > 0 ? `${path.join('.')}: ${issue.message}` : issue.message);
      }),
    };
  }
  const problems = ruleProblems(rule, level).map((problem) => {
    const block = ['tolerations', 'skipDaemonSets'].includes(String(problem.path[0]))
      ? ['scheduling']
      : ['scheduling', 'nodeAffinity'];
    return at([...block, ...problem.path], describeProblem(problem));
  });
  return { rule, problems };
}

export function formatDocument(rule: Rule): string {
  return JSON.stringify({ scheduling: toScheduling(rule) }, null, 2);
}
