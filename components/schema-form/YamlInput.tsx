import type { ReactNode } from 'react';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { yamlCodec, type Codec } from '@/lib/providers/form/codec';
import { isWithin } from '@/lib/providers/form/control';
import { describeProblem } from '@/lib/providers/form/wording';
import { lineOfPath, type YamlProblem } from '@/lib/base/yaml';
import { useDraft } from './DraftProvider';
import type { InputProps } from './TextInput';
import { useFieldText } from './useFieldText';

/** A node and all below it as YAML, with each error at its line. */
export function YamlInput({ node, label, codec = yamlCodec }: InputProps & { codec?: Codec }): ReactNode {
  const { errors } = useDraft();
  const { text, problem, line = 1, setText } = useFieldText(node, codec);
  const refusals = errors
    .filter(({ path }) => isWithin(path, node.path))
    .map(({ path, message }): YamlProblem => {
      const below = path.slice(node.path.length);
      return {
        line: lineOfPath(text, below),
        message: describeProblem({ path: below, message }),
      };
    });
  return (
    <YamlEditor
      label={label}
      value={text}
      onChange={setText}
      problems={problem ? [{ line, message: problem }] : refusals}
    />
  );
}
