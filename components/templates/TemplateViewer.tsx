import Alert from '@mui/material/Alert';
import type { UseQueryResult } from '@tanstack/react-query';
import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { clusterUrl } from '@/lib/api/route-url';
import type { TemplateText } from '@/lib/features/templates/template-row';

function useTemplate(key: string | undefined): UseQueryResult<TemplateText> {
  const cluster = useCluster();
  const [kind = '', template = ''] = key?.split('/') ?? [];
  return useOnce(key ? clusterUrl(cluster, 'templates/:kind/:template', { kind, template }) : undefined);
}

/** One template as YAML, or what differs between two. A key is `Kind/name`. */
export default function TemplateViewer({
  keys,
  onClose,
}: {
  keys: string[];
  onClose: () => void;
}): ReactNode {
  const [first, second] = [useTemplate(keys[0]), useTemplate(keys[1])];
  const [firstName, secondName] = keys.map((key) => key.slice(key.indexOf('/') + 1));
  if (!secondName) {
    return (
      <QueryDialog title={firstName ?? ''} queries={[first]} onClose={onClose}>
        <CodeBlock label="the template" text={first.data?.yaml ?? ''} />
      </QueryDialog>
    );
  }
  const [whole] = structuredPatch('', '', first.data?.spec ?? '', second.data?.spec ?? '', '', '', {
    context: Infinity,
  }).hunks;
  return (
    <QueryDialog
      title={`Compare ${firstName} with ${secondName}`}
      queries={[first, second]}
      onClose={onClose}
    >
      {whole ? (
        <CodeBlock
          label="the comparison"
          diff
          text={[`- only in ${firstName}`, `+ only in ${secondName}`, '', ...whole.lines].join('\n')}
        />
      ) : (
        <Alert severity="info">Their specs are the same.</Alert>
      )}
    </QueryDialog>
  );
}
