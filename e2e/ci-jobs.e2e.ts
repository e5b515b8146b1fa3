// The jobs of docs/git.md, run by a shell in a real repository, with the chart's viewer role and no other right.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse, stringify } from 'yaml';
import { chartObjects } from '@/compatibility/chart';
import { asDocument } from '@/testing/gitops';
import { getGroup } from '@/testing/groups';
import { ROOT } from './support/console';
import { expect, test } from './support/fixtures';

const [github, gitlab] = [
  ...readFileSync(path.join(ROOT, 'docs/git.md'), 'utf8').matchAll(/```yaml\n([^]*?)```/g),
].map(([, text]) => parse(text));

const JOBS = {
  GitHub: { script: github.jobs.review.steps.at(-1).run, env: github.jobs.review.env },
  GitLab: { script: gitlab.review.script, env: gitlab.review.variables },
};

async function readOnlyKubeconfig(sandbox) {
  const { rules } = chartObjects({ rolesOnly: true }).find(
    ({ metadata }) => metadata.name === 'nodedeck-viewer',
  );
  const merged = { 'current-context': 'management', clusters: [], users: [], contexts: [] };
  for (const name of ['management', 'production']) {
    const { kubeconfig } = await sandbox.createIdentity({ clusterRules: rules, cluster: name });
    const { clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
    merged.clusters.push({ ...clusters[0], name });
    merged.users.push({ ...users[0], name });
    merged.contexts.push({ name, context: { cluster: name, user: name } });
  }
  return stringify(merged);
}

for (const [forge, { script, env }] of Object.entries(JOBS)) {
  test(`the job for ${forge} posts the review, and fails when a group goes to zero`, async ({ sandbox }) => {
    const home = await mkdtemp(path.join(tmpdir(), 'nodedeck-job-'));
    const write = (file, text) => writeFile(path.join(home, file), text, { mode: 0o700 });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: home,
        encoding: 'utf8',
      });
    try {
      await Promise.all(['bin', 'clusters'].map((folder) => mkdir(path.join(home, folder))));
      const group = asDocument(await getGroup(sandbox, 'default'));
      group.metadata.namespace = 'fleet';
      await write('clusters/default.yaml', stringify(group));
      git('init', '--quiet');
      git('add', '.');
      git('commit', '--quiet', '-m', 'Add the group');
      await write('clusters/default.yaml', stringify({ ...group, spec: { ...group.spec, replicas: 0 } }));
      const kubeconfig = await readOnlyKubeconfig(sandbox);
      await write('viewer.kubeconfig', kubeconfig);
      await write('bin/nodedeck', `#!/bin/sh\nexec "${process.execPath}" "${ROOT}/bin/nodedeck.js" "$@"`);
      for (const client of ['gh', 'curl']) await write(`bin/${client}`, '#!/bin/sh\ncp review.md posted.md');

      const base = git('rev-parse', 'HEAD').trim();
      const ended = await promisify(execFile)('bash', ['-e', '-c', script], {
        cwd: home,
        env: {
          ...env,
          PATH: `${home}/bin:${process.env.PATH}`,
          HOME: home,
          TMPDIR: home,
          RUNNER_TEMP: home,
          BASE: base,
          KUBECONFIG_TEXT: kubeconfig,
          CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
          PREVIEW_KUBECONFIG: 'viewer.kubeconfig',
        },
      }).catch((error) => error);
      expect(ended.code, ended.stderr).toBe(2);
      expect(readFileSync(path.join(home, 'posted.md'), 'utf8')).toMatch(
        /^### [^]*Danger:[^]*shop\/[^]*```diff/,
      );
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  });
}
