import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { placementNeed } from '@/lib/placement/needs';
import { formProblems, isBlank, toRule } from '@/lib/placement/form';
import { without } from '@/lib/placement/place';
import { describeProblem } from '@/lib/placement/problems';
import { inheritedBy, selectorTerm } from '@/lib/placement/resolve';
import type { Terms } from '@/lib/placement/view';
import { labelOf, type WorkloadId } from '@/lib/placement/workload';
import { NodesContext, useNodeLabels } from './node-labels';
import { ResolvedTerms } from './ResolvedTerms';
import { RuleText } from './RuleText';
import { TermsForm } from './TermsForm';
import { useAudiences } from './useAudiences';
import { useTermsForm } from './useTermsForm';

interface Props {
  title: string;
  namespace: string;
  workload?: WorkloadId;
  terms: Terms;
  onClose: () => void;
}

export function TermsEditor({ title, namespace, workload, terms, onClose }: Props): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const { update } = useUrlState();
  const writeObstacle = useWriteObstacle('workload', namespace)(placementNeed(namespace, workload));
  const level = workload ? 'workload' : 'namespace';
  const opened = terms.workload?.own ?? terms.namespace;
  const { methods, values, dirty, json, showJson, editJson } = useTermsForm(opened, level);

  const draft = toRule({
    ...values,
    required: values.required.filter((term) => !isBlank(term)),
    preferred: values.preferred.filter((term) => !isBlank(term)),
  });
  const nodeSelector = without(terms.workload?.nodeSelector ?? {}, values.convert);
  const outer = workload ? terms.namespace : draft;
  const everyone = useAudiences(workload ? undefined : namespace);
  const audiences = workload ? [{ label: labelOf(workload), own: draft, nodeSelector }] : everyone;
  const nodes = useNodeLabels([
    ...[outer, ...audiences.map(({ own }) => own)].flatMap(({ required }) => required),
    ...audiences.map((audience) => selectorTerm(audience.nodeSelector)),
    ...draft.preferred.map(({ term }) => term),
  ]);
  // Only the JSON view can cause these, so they have no field to show at.
  const stray = formProblems(values, level).filter(
    ({ path: [part] }) => part === 'tolerations' || part === 'replace',
  );

  const save = methods.handleSubmit((valid) =>
    review({
      cluster,
      change: {
        type: 'set-placement',
        namespace,
        workload,
        from: opened,
        to: toRule(valid),
        convert: valid.convert,
      },
      // The namespace's own page follows what restarts.
      onApplied: () =>
        update({ edit: undefined, namespace, q: undefined, sort: undefined, offset: undefined }),
    }),
  );
  const obstacle =
    (!dirty && !terms.notice && UNCHANGED) || (!!json?.problems.length && 'Correct the document first.');

  return (
    <FormDialog
      tall
      title={title}
      maxWidth="lg"
      dirty={dirty}
      obstacle={writeObstacle ?? obstacle}
      onSubmit={() => void save()}
      onClose={onClose}
      header={
        <Tabs
          aria-label="View"
          value={json ? 'json' : 'form'}
          onChange={(_, view) => showJson(view === 'json')}
          sx={{ px: 3, flex: 'none' }}
        >
          <Tab value="form" label="Form" disabled={json?.understood === false} />
          <Tab value="json" label="JSON" />
        </Tabs>
      }
    >
      <NodesContext value={nodes}>
        <Box
          sx={{
            display: 'grid',
            gridTemplateColumns: { xs: 'minmax(0, 1fr)', md: 'minmax(0, 2fr) minmax(0, 1fr)' },
            gap: 3,
            alignItems: 'start',
          }}
        >
          <Box sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'minmax(0, 1fr)' }}>
            {terms.notice && <Alert severity="error">{terms.notice}</Alert>}
            {json ? (
              <>
                <Typography variant="body2" color="textSecondary">
                  What the document leaves out is cleared. YAML is read too.
                </Typography>
                <YamlEditor
                  label="Terms as JSON"
                  value={json.text}
                  onChange={editJson}
                  problems={json.problems}
                />
              </>
            ) : (
              <FormProvider {...methods}>
                {stray.length > 0 && <Alert severity="error">{stray.map(describeProblem).join(' ')}</Alert>}
                <TermsForm
                  values={values}
                  paired={!!workload && inheritedBy(draft, outer).required.length > 0}
                  nodeSelector={workload && nodeSelector}
                />
              </FormProvider>
            )}
          </Box>
          <ResolvedTerms namespace={outer} audiences={audiences}>
            {workload && (
              <div>
                <Typography variant="body2" sx={{ fontWeight: 600 }}>
                  From the namespace
                </Typography>
                <RuleText
                  {...inheritedBy(draft, outer)}
                  none={draft.replace ? 'Nothing: its terms are replaced' : 'No terms'}
                />
              </div>
            )}
          </ResolvedTerms>
        </Box>
      </NodesContext>
    </FormDialog>
  );
}
