import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Checkbox from '@mui/material/Checkbox';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { union, without } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { FactTable } from '@/components/ui/Section';
import { count } from '@/lib/base/text';
import type { ClusterRow } from '@/lib/features/clusters/cluster-row';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { selects } from '@/lib/kube/selector';
import { selectorSchema } from '@/lib/kube/selector-text';

export interface ChosenClusters {
  keys: string[];
  canaries: string[];
}

interface Props {
  clusters: ClusterRow[];
  value: ChosenClusters;
  onChange: (value: ChosenClusters) => void;
}

export function ClusterChoice({ clusters, value: { keys, canaries }, onChange }: Props): ReactNode {
  const [text, setText] = useState('');
  const { data: selector, error } = selectorSchema.safeParse(text);
  const matching = selector ? clusters.filter(({ labels }) => selects(selector, labels)).map(clusterKey) : [];
  const choose = (next: string[], first = canaries): void =>
    onChange({ keys: next, canaries: first.filter((key) => next.includes(key)) });
  const box = (label: string, checked: boolean, onTick: (on: boolean) => void): ReactNode => (
    <Checkbox
      checked={checked}
      onChange={(_, on) => onTick(on)}
      slotProps={{ input: { 'aria-label': label } }}
      sx={{ p: 0.5 }}
    />
  );
  return (
    <Box sx={{ display: 'grid', gap: 1.5 }}>
      <Typography variant="h3">Clusters</Typography>
      <Box sx={{ display: 'flex', gap: 1, alignItems: 'start' }}>
        <TextField
          label="Label selector"
          placeholder="env=staging"
          value={text}
          onChange={({ target }) => setText(target.value)}
          error={!!error}
          helperText={
            error?.issues[0]?.message ??
            `${keys.length} of ${count(clusters.length, 'cluster')} chosen. Canaries go before all others.`
          }
          autoComplete="off"
          slotProps={{ inputLabel: { shrink: true } }}
        />
        <Button
          variant="outlined"
          disabled={!selector}
          onClick={() => choose(matching)}
          sx={{ flex: 'none', height: 37 }}
        >
          {selector?.length === 0 ? 'Choose all' : `Choose the ${matching.length} that match`}
        </Button>
      </Box>
      <Box sx={{ maxHeight: 270, overflow: 'auto' }}>
        <FactTable
          label="Clusters"
          headings={['Cluster', 'Chosen', 'Canary', 'Version', 'Labels']}
          rows={clusters.map((cluster) => {
            const key = clusterKey(cluster);
            return [
              key,
              box(`Choose ${key}`, keys.includes(key), (on) =>
                choose(on ? [...keys, key] : without(keys, key)),
              ),
              box(`${key} is a canary`, canaries.includes(key), (on) =>
                on ? choose(union(keys, [key]), [...canaries, key]) : choose(keys, without(canaries, key)),
              ),
              cluster.version,
              Object.entries(cluster.labels)
                .map((pair) => pair.join('='))
                .filter((label) => !label.includes('cluster.x-k8s.io/'))
                .join(', ') || null,
            ];
          })}
        />
      </Box>
    </Box>
  );
}
