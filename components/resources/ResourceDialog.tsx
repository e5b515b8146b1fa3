import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { YamlEditor } from '@/components/ui/YamlEditor';
import type { Worded } from '@/lib/api/review';
import type { Finding } from '@/lib/plan/finding';
import { clusterUrl } from '@/lib/api/route-url';
import { documentProblems, readDocument } from '@/lib/features/resources/document';
import type { ObjectRef } from '@/lib/kube/object';
import { formatKind } from '@/lib/features/resources/address';
import type { ResourceDocument } from '@/lib/features/resources/resource-row';
import { lineOfPath, type YamlProblem } from '@/lib/base/yaml';

interface EditorProps extends ResourceDocument {
  title: string;
  object: ObjectRef;
  onClose: () => void;
}

function ResourceEditor({ title, object, yaml, schema, cluster, need, onClose }: EditorProps): ReactNode {
  const review = useReview();
  const writeObstacle = useWriteObstacle('management', object.namespace)(need);
  const [text, setText] = useState(yaml);
  const [refusals, setRefusals] = useState<YamlProblem[]>([]);
  const judged = useDeferredValue(text);
  const opened = useMemo(() => readDocument(yaml), [yaml]);
  const problems = useMemo(
    () => ('problem' in opened ? [opened.problem] : documentProblems(judged, opened.object, schema)),
    [judged, opened, schema],
  );
  const shown = useMemo(() => [...problems, ...refusals], [problems, refusals]);

  const edit = (next: string): void => {
    setText(next);
    setRefusals([]);
  };
  const onBlocked = (blockers: Worded<Finding>[]): void =>
    setRefusals(
      blockers.flatMap(({ path, message }) => (path ? { line: lineOfPath(text, path), message } : [])),
    );
  const dirty = text !== yaml;
  const [first] = problems;
  return (
    <FormDialog
      title={title}
      maxWidth="lg"
      dirty={dirty}
      obstacle={writeObstacle ?? (first ? `Correct line ${first.line} first.` : !dirty && UNCHANGED)}
      onSubmit={() =>
        review({
          cluster,
          change: { type: 'edit-resource', object, from: yaml, to: text },
          onApplied: onClose,
          onBlocked,
        })
      }
      onClose={onClose}
    >
      <YamlEditor
        full
        label="YAML"
        value={text}
        onChange={writeObstacle ? undefined : edit}
        problems={shown}
      />
    </FormDialog>
  );
}

export default function ResourceDialog({
  object,
  onClose,
}: {
  object: ObjectRef;
  onClose: () => void;
}): ReactNode {
  const { kind, name, namespace } = object;
  const query = useOnce(
    clusterUrl(useCluster(), 'resources/:kind/:name', { kind: formatKind(object), name, namespace }),
  );
  const title = `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  if (!query.data) return <QueryDialog title={title} queries={[query]} onClose={onClose} />;
  return <ResourceEditor {...query.data} title={title} object={object} onClose={onClose} />;
}
