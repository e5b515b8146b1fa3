/** The text in the editor. The browser judges it while it is typed, and the server judges it again. */
import { dequal as equal } from 'dequal';
import { differenceWith } from 'es-toolkit';
import { LAST_APPLIED } from '@/lib/kube/kubectl-apply';
import type { KubeObject } from '@/lib/kube/object';
import { formatPath, valueAt, withValue, type Path } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { checkAgainstSchema } from '@/lib/providers/schema-check';
import type { FieldProblem } from '@/lib/base/reading';
import { formatYaml, lineOfPath, parseYaml, type YamlProblem } from '@/lib/base/yaml';
import { manifestSchema } from './schemas';

const IDENTITY: Path[] = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

const HIDDEN: Path[] = [
  ['metadata', 'managedFields'],
  ['metadata', 'annotations', LAST_APPLIED],
];

/** Finding a line costs a pass over the text. */
const MOST_PROBLEMS = 10;

export function documentOf(object: KubeObject): string {
  const { apiVersion, kind, metadata, ...rest } = HIDDEN.reduce(
    (shown, path) => withValue(shown, path, undefined),
    object,
  );
  return formatYaml({ apiVersion, kind, metadata, ...rest });
}

export function describeProblem({ path, message }: FieldProblem): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

export function shapeProblem(value: unknown): FieldProblem | undefined {
  const [issue] = manifestSchema.safeParse(value).error?.issues ?? [];
  return issue && { path: issue.path as Path, message: issue.message };
}

function identityProblem(value: unknown, opened: KubeObject): FieldProblem | undefined {
  const path = IDENTITY.find((each) => valueAt(value, each) !== valueAt(opened, each));
  if (!path) return undefined;
  const own = valueAt(opened, path);
  const cure = own === undefined ? 'Remove it.' : `It must stay ${String(own)}.`;
  return { path, message: `This names another object than the one that is open. ${cure}` };
}

function atLine(text: string, problem: FieldProblem): YamlProblem {
  return { line: lineOfPath(text, problem.path), message: describeProblem(problem) };
}

/** With `opened`, the document must still name that object. */
export function readDocument(
  text: string,
  opened?: KubeObject,
): { object: KubeObject } | { problem: YamlProblem } {
  const parsed = parseYaml(text);
  if ('problem' in parsed) return parsed;
  const problem = shapeProblem(parsed.value) ?? (opened && identityProblem(parsed.value, opened));
  return problem ? { problem: atLine(text, problem) } : { object: parsed.value as KubeObject };
}

/** A flaw that was there already does not stand in the way of another edit. */
export function newSchemaProblems(
  schema: Schema,
  before: KubeObject | undefined,
  after: KubeObject,
): FieldProblem[] {
  const problemsOf = (object: KubeObject | undefined): FieldProblem[] =>
    checkAgainstSchema(schema, object).filter(({ path }) => path[0] !== 'status');
  return differenceWith(problemsOf(after), problemsOf(before), equal);
}

export function documentProblems(text: string, opened: KubeObject, schema: Schema | null): YamlProblem[] {
  const read = readDocument(text, opened);
  if ('problem' in read) return [read.problem];
  const problems = schema ? newSchemaProblems(schema, opened, read.object) : [];
  return problems
    .slice(0, MOST_PROBLEMS)
    .map((problem) => atLine(text, problem))
    .sort((a, b) => a.line - b.line);
}
