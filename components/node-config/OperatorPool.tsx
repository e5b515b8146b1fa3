/** The parts of a pool's page that only a MachineConfigPool has. */
import { zodResolver } from '@hookform/resolvers/zod';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { FormProvider, useForm } from 'react-hook-form';
import { z } from 'zod';
import { useOnce } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { TextControl } from '@/components/ui/fields';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { PageLink } from '@/components/ui/PageLink';
import { Section } from '@/components/ui/Section';
import { QueryError } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { need } from '@/lib/capi/rights';
import { MACHINE_CONFIG_POOL } from '@/lib/kube/machine-config-operator';
import { READERS } from '@/lib/capi/settings/form/readers';
import { pageUrl } from '@/lib/api/urls';
import type { PoolRow } from '@/lib/features/node-config/pool-row';

const paceSchema = z.object({
  maxUnavailable: z.string().transform((text, context) => {
    const reading = READERS.share(text);
    if ('value' in reading) return reading.value;
    context.addIssue(reading.problem);
    return z.NEVER;
  }),
});

function PaceDialog({ pool, onClose }: { pool: PoolRow; onClose: () => void }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('workload')(need('patch', MACHINE_CONFIG_POOL, pool.name));
  const [maxUnavailable] = useState(pool.operator?.maxUnavailable ?? null);
  const methods = useForm({
    defaultValues: { maxUnavailable: String(maxUnavailable ?? '') },
    resolver: zodResolver(paceSchema),
  });
  const { isDirty } = methods.formState;
  const submit = methods.handleSubmit((to) =>
    review({
      cluster,
      change: { type: 'configure-pool', pool: pool.name, from: { maxUnavailable }, to },
      onApplied: onClose,
      onBlocked: ([blocker]) => blocker?.field && methods.setError('maxUnavailable', blocker),
    }),
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        title={`Pool ${pool.name}`}
        maxWidth="xs"
        dirty={isDirty}
        obstacle={writeObstacle ?? (!isDirty && UNCHANGED)}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <TextControl
          name="maxUnavailable"
          label="maxUnavailable"
          placeholder="1"
          autoFocus
          help="How many nodes update at once, as a number or a percentage. Cordoned and NotReady nodes count too."
        />
      </FormDialog>
    </FormProvider>
  );
}

export function OperatorActions({ pool }: { pool: PoolRow }): ReactNode {
  const { name, paused } = pool;
  const cluster = useCluster();
  const review = useReview();
  const [dialog, setDialog] = useQueryState('dialog');
  return (
    <>
      <Button variant="outlined" onClick={() => void setDialog('pace', NEW_HISTORY_ENTRY)}>
        maxUnavailable: {pool.operator?.maxUnavailable ?? 1}
      </Button>
      <ActionButton
        variant="outlined"
        obstacle={useWriteObstacle('workload')(need('patch', MACHINE_CONFIG_POOL, name))}
        onClick={() =>
          review({
            cluster,
            change: { type: 'configure-pool', pool: name, from: { paused }, to: { paused: !paused } },
          })
        }
      >
        {paused ? 'Resume' : 'Pause'}
      </ActionButton>
      {dialog === 'pace' && <PaceDialog pool={pool} onClose={() => void setDialog(null)} />}
    </>
  );
}

export function OperatorConfigs({ pool: { name, config, target, operator } }: { pool: PoolRow }): ReactNode {
  const cluster = useCluster();
  const pending = config && target && config !== target;
  const diff = useOnce(pending ? clusterUrl(cluster, 'pools/:pool/diff', { pool: name }) : undefined, [
    config,
    target,
  ]);
  return (
    <>
      <Section title="From the current to the target config">
        <QueryError query={diff} />
        {diff.data && (
          <CodeBlock
            diff
            label="the differences"
            text={diff.data.diff || 'Both configs have the same content.'}
          />
        )}
        {!pending && <Typography color="textSecondary">The current config is the target.</Typography>}
      </Section>
      <Section title="Made of">
        <Box component="ul" sx={{ m: 0, pl: 2.5, columnWidth: 340 }}>
          {operator?.sources.map((source) => (
            <li key={source}>
              <PageLink
                href={pageUrl.cluster(cluster, 'node-config', { view: 'machine-configs', config: source })}
              >
                {source}
              </PageLink>
            </li>
          ))}
        </Box>
      </Section>
    </>
  );
}
