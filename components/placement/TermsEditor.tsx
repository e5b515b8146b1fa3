import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import Typography from '@mui/material/Typography';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { LIST_PARAMS } from '@/components/data/listing';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { placementNeed } from '@/lib/features/placement/needs';
import { formProblems, isBlank, toRule } from '@/lib/features/placement/form';
import { without } from '@/lib/features/placement/place';
import { describeProblem } from '@/lib/features/placement/problems';
import { inheritedBy, selectorTerm } from '@/lib/features/placement/resolve';
import { ruleForKind } from '@/lib/features/placement/rule';
import type { Terms } from '@/lib/features/placement/view';
import { labelOf, type WorkloadId } from '@/lib/features/placement/workload';
import { NodesContext, useNodeLabels } from './node-labels';
import { ResolvedTerms } from './ResolvedTerms';
import { RuleText } from './RuleText';
import { TermsForm } from './TermsForm';
import { useAffectedWorkloads } from './useAffectedWorkloads';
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
  const [, setParams] = useQueryStates({ ...LIST_PARAMS, edit: parseAsString, namespace: parseAsString });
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
  const outer = workload ? ruleForKind(terms.namespace, workload.kind) : draft;
  const isLeftOut = workload?.kind === 'DaemonSet' && terms.namespace.skipDaemonSets;
  const nothingInherited = isLeftOut ? 'None, because its rule leaves DaemonSets out' : 'No terms';
  const everyone = useAffectedWorkloads(workload ? undefined : namespace, draft);
  const affected = workload ? [{ label: labelOf(workload), own: draft, nodeSelector }] : everyone;
  const nodes = useNodeLabels([
    ...[outer, ...affected.map(({ own }) => own)].flatMap(({ required }) => required),
    ...affected.map((workloads) => selectorTerm(workloads.nodeSelector)),
    ...draft.preferred.map(({ term }) => term),
  ]);
  // Only the JSON view can cause these, so they have no field to show at.
  const stray = formProblems(values, level).filter(
    ({ path: [part] }) => part === 'tolerations' || part === 'replace' || part === 'skipDaemonSets',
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
      onApplied: () => void setParams({ edit: null, namespace, q: null, sort: null, offset: null }),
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
          <ResolvedTerms namespace={outer} affected={affected}>
            {workload && (
              <div>
                <Typography variant="body2" sx={{ fontWeight: 600 }}>
                  From the namespace
                </Typography>
                <RuleText
                  {...inheritedBy(draft, outer)}
                  none={draft.replace ? 'None, because this workload replaces its terms' : nothingInherited}
                />
              </div>
            )}
          </ResolvedTerms>
        </Box>
      </NodesContext>
    </FormDialog>
  );
}
