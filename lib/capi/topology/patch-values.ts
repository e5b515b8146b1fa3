/** The value of one operation of a ClusterClass's patch, and what it depends on. */
import { mapValues, omit } from 'es-toolkit';
import { remembered } from '@/lib/base/collections';
import { Budget, TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { renderGoTemplate } from '@/lib/base/go-template/render';
import { fieldsAt, isFields, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import { parseYamlFile } from '@/lib/base/yaml';

/** For all templates of one cluster. A class of upstream's tests takes about 3,000 for each group. */
const STEPS = 2_000_000;
const STEPS_PER_YAML_CHARACTER = 10;

/** `shapes.roles[2].memory` */
function variableAt(variables: Fields, name: string): unknown {
  const path: Path = [...name.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([key, index]) =>
    index ? Number(index) : key,
  );
  const value = valueAt(variables, path);
  if (value === undefined) throw new TemplateFailure(`the variable ${name} has no value`);
  return value;
}

/** Evaluates the patches of one cluster, within one budget. Its methods throw as `renderGoTemplate` does. */
export class PatchEvaluator {
  readonly budget = new Budget(STEPS);
  private readonly parsed = new Map<string, unknown>();

  /** Cluster API reads what a template gives as YAML. */
  render(template: string, variables: Fields): unknown {
    const text = renderGoTemplate(template, variables, this.budget);
    return remembered(this.parsed, text, () => {
      this.budget.spend(text.length * STEPS_PER_YAML_CHARACTER);
      const yaml = parseYamlFile(text);
      if ('problem' in yaml) throw new UnsupportedTemplate('a result that cannot be read as YAML');
      return yaml.documents[0]?.value ?? null;
    });
  }

  valueOf(operation: unknown, variables: Fields): unknown {
    const [variable, template] = ['variable', 'template'].map((key) =>
      stringAt(operation, ['valueFrom', key]),
    );
    if (variable) return variableAt(variables, variable);
    return template ? this.render(template, variables) : valueAt(operation, ['value']);
  }
}

/** All that a template can have read, judged by its text. While that stays the same, so does its result. */
export function inputsOf(template: string, variables: Fields): unknown[] {
  const actions = template.split('{{').slice(1).join(' ');
  const takesWholeData = /(?:^|[\s(=|])[.$](?![\w.])/.test(actions);
  if (takesWholeData) return [variables];
  const chains = actions.match(/(?:\.\w+)+/g) ?? [];
  return chains.map((chain) => valueAt(variables, chain.split('.').slice(1)));
}

/** What an extension is taken to read. It also gets counts and labels, but then every scaling would be in doubt. */
export function externalInputsOf(variables: Fields): Fields {
  const builtin = mapValues(fieldsAt(variables, ['builtin']) ?? {}, (part) =>
    isFields(part) ? omit(part, ['replicas', 'metadata']) : part,
  );
  return { ...variables, builtin };
}
