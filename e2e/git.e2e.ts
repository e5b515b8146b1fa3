import { setTimeout as sleep } from 'node:timers/promises';
import { getGroup } from '@/testing/groups';
import { startTestSandbox } from '@/testing/sandbox';
import { configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

test('a group is edited in the browser, merged in Gitea, built by kustomize, and followed until it is applied', async ({
  page,
  open,
  launch,
}) => {
  test.slow();
  const sandbox = await startTestSandbox({ scenario: 'gitops', clusters: 'management' });
  try {
    const { url, token } = await sandbox.gitAccess();
    const app = await launch({
      kubeconfig: sandbox.kubeconfigs.management,
      flags: ['--git-repository', `gitea=${url}`],
      env: { NODEDECK_GIT_TOKEN: token },
    });
    const answers = [];
    page.on(
      'response',
      (response) =>
        response.url().includes('/events') ||
        response.text().then(
          (text) => answers.push(text),
          () => {},
        ),
    );
    await open('groups', { app, cluster: sandbox.cluster });
    const form = await configure(page, 'infra', 'InfraMachineTemplate');
    await form.getByLabel(/^CPU/).first().fill('4');
    const review = await save(page);
    await expect(review.getByRole('group', { name: 'the diff of base/workers.yaml' })).toContainText(
      /\+ +name: infra-/,
    );
    await expect(review).not.toContainText('will be undone');

    await review.getByRole('button', { name: 'Apply directly' }).click();
    await expect(
      review.getByLabel(/Flux will undo this change to MachineDeployment infra within 2 min/),
    ).toBeVisible();
    await expect(review.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled();
    await review.getByRole('button', { name: 'Propose instead' }).click();
    for (const box of await review.getByRole('checkbox').all()) await box.check();
    const before = await getGroup(sandbox, 'infra');
    await review.getByRole('button', { name: 'Propose change' }).click();
    await expect(reviewDialog(page)).toBeHidden();
    await expect(groupRegion(page, 'infra')).toContainText('Pull request 1 is open');
    expect((await getGroup(sandbox, 'infra')).spec).toEqual(before.spec);

    const merge = {
      method: 'POST',
      headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
      body: '{"Do":"merge"}',
    };
    while (!(await fetch(`${url.replace(/\/platform/, '/api/v1/repos$&')}/pulls/1/merge`, merge)).ok)
      await sleep(500);
    await open('groups/infra', { app, cluster: sandbox.cluster });
    await expect(page.getByRole('main')).toContainText('Pull request 1 is merged and applied');
    const { kind, name } = (await getGroup(sandbox, 'infra')).spec.template.spec.infrastructureRef;
    expect(
      (await sandbox.management.get('infrastructure.cluster.x-k8s.io/v1beta2', kind, name)).spec.template.spec
        .numCPUs,
    ).toBe(4);
    expect(answers.join() + app.output()).not.toContain(token);
  } finally {
    await sandbox.stop();
  }
});
