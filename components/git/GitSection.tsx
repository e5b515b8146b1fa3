import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import type { UseQueryResult } from '@tanstack/react-query';
import { Base64 } from 'js-base64';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { QueryError } from '@/components/ui/StateNotice';
import { Status } from '@/components/ui/Status';
import type { GitReview } from '@/lib/api/git';
import type { GitFiles } from '@/lib/plan/declarative';
import { isAlarming } from '@/lib/plan/finding';

const VERBS = { create: 'New file', change: 'Changed', delete: 'Deleted' };

export function FileDiffs({ repository, branch, files }: GitReview & { status: 'ready' }): ReactNode {
  return (
    <Box
      role="group"
      aria-label="Pull request"
      sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 0.75 }}
    >
      <Typography variant="h3">
        The pull request goes to the branch {branch} of {repository}
      </Typography>
      {files.map(({ path, verb, diff }) => (
        <div key={path}>
          <Typography variant="body2" sx={{ mb: 0.25, overflowWrap: 'anywhere' }}>
            {VERBS[verb]}: <b>{path}</b>
          </Typography>
          <CodeBlock label={`the diff of ${path}`} text={diff} diff />
        </div>
      ))}
    </Box>
  );
}

/** What a proposal would commit, or why there can be none. */
export function GitSection({ query }: { query: UseQueryResult<GitReview> }): ReactNode {
  const { data: git, isPending } = query;
  if (!git) return isPending ? <Skeleton variant="rounded" height={80} /> : <QueryError query={query} />;
  if (git.status === 'impossible')
    return (
      <Alert severity="info">
        <AlertTitle>Nodedeck cannot propose this change</AlertTitle>
        {git.reason.message}
      </Alert>
    );
  return (
    <>
      {git.findings.map((finding) =>
        isAlarming(finding) ? (
          <Alert key={finding.message} severity="warning">
            {finding.message}
          </Alert>
        ) : (
          <Status key={finding.message} tone="info">
            {finding.message}
          </Status>
        ),
      )}
      <FileDiffs {...git} />
    </>
  );
}

export function FilesForGit({ text, isPartial }: GitFiles): ReactNode {
  return (
    <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 1 }}>
      {isPartial && (
        <Status tone="warning">
          Git alone cannot make this change, because it also acts on machines or nodes. These files are only a
          part of it.
        </Status>
      )}
      <CodeBlock label="the files" text={text} />
      <Button
        download="change.yaml"
        href={`data:application/yaml;base64,${Base64.encode(text)}`}
        sx={{ justifySelf: 'start' }}
      >
        Download
      </Button>
    </Box>
  );
}
