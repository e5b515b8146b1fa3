// Every page and dialog, and the way there. The accessibility tests and the screenshots both take this tour.
import { expect, type Page } from '@playwright/test';
import { configure, save } from './fixtures';

type Step = (page: Page) => Promise<unknown>;

/** A stop without a path goes on from the one before. */
export type Stop = [name: string, path: string | undefined, ...steps: Step[]];

const click =
  (name: string | RegExp, role: Parameters<Page['getByRole']>[0] = 'button'): Step =>
  (page) =>
    page.getByRole(role, { name, exact: true }).last().click();
const tab =
  (name: string): Step =>
  async (page) => {
    await click(name, 'tab')(page);
    await page.getByRole('tab', { name, exact: true, selected: true }).waitFor();
  };
const tickRow =
  (index: number): Step =>
  (page) =>
    page.getByRole('row').nth(index).getByRole('checkbox').check();
const escape: Step = (page) => page.keyboard.press('Escape');

export const TOUR = {
  default: [
    ['clusters', '/clusters'],
    ['groups', 'groups?open=default'],
    ['jump', undefined, click('Jump to'), (page) => page.getByRole('option').first().waitFor()],
    ['group-settings', undefined, escape, (page) => configure(page, 'default')],
    ['group-taints', undefined, tab('Taints')],
    ['add-taint', undefined, click('Add taint')],
    ['health-check', undefined, escape, tab('MachineHealthCheck')],
    ['history', undefined, tab('History')],
    ['machine-template', undefined, tab('InfraMachineTemplate')],
    ['review', undefined, (page) => page.getByLabel(/^CPU/).first().fill('2'), save],
    [
      'discard',
      undefined,
      click('Back'),
      escape,
      (page) => page.getByText('Discard unsaved changes?').waitFor(),
    ],
    ['control-plane', 'groups', (page) => configure(page, 'production-control-plane')],
    ['add-group', undefined, escape, click('Add Worker Node Group')],
    ['scale', undefined, escape, click('Scale'), (page) => page.getByLabel('Replicas requested').waitFor()],
    ['group', 'groups/default'],
    ['capacity', 'capacity'],
    ['fleet', '/fleet'],
    ['operations', '/operations'],
    ['upgrade', 'groups?start=upgrade', (page) => page.getByLabel('Upgrade to').waitFor()],
    ['node-gone', 'nodes/default-abcde-fghij'],
    ['nodes', 'nodes'],
    ['node', undefined, click(/default-/, 'link'), (page) => page.waitForURL(/nodes\/.+/)],
    ['node-labels', undefined, click('Edit labels')],
    ['maintenance', undefined, escape, click('Start maintenance')],
    ['drain', undefined, escape, click('Drain')],
    ['pods', 'pods'],
    ['pod-cause', undefined, click(/In trouble/), click('CrashLoopBackOff')],
    ['ranking', 'pods?serve=analytics/Deployment/train-model'],
    ['templates', 'templates'],
    [
      'compare',
      undefined,
      tickRow(1),
      tickRow(2),
      click('Compare'),
      (page) => page.getByRole('dialog').waitFor(),
    ],
    ['unidentified', 'unidentified'],
    ['pools', 'node-config'],
    ['pool', undefined, click('default', 'link')],
    ['kubelet-settings', undefined, click('Edit configuration')],
    ['namespaces', 'placement'],
    ['placement', 'placement?namespace=shop'],
    ['terms', 'placement?namespace=shop&edit=shop', click('Add required term')],
    ['resources', 'resources'],
    [
      'yaml-editor',
      undefined,
      click('default'),
      (page) => page.getByRole('dialog').getByRole('textbox').waitFor(),
    ],
    ['activity', 'activity'],
  ],
  incidents: [
    ['incidents', 'groups'],
    [
      'stuck',
      undefined,
      click(/Drain of .* budget/),
      (page) => page.getByRole('button', { name: 'Skip drain' }).scrollIntoViewIfNeeded(),
    ],
  ],
  stateful: [
    ['node-volumes', 'nodes?q=pg-', click(/^pg-/, 'link'), (page) => page.waitForURL(/nodes\/.+/)],
    [
      'review-of-volumes',
      'groups',
      (page) => configure(page, 'pg', 'InfraMachineTemplate'),
      (page) => page.getByLabel(/^CPU/).first().fill('8'),
      save,
    ],
  ],
  openshift: [
    ['machine-config-pools', 'node-config'],
    ['machine-config-pool', undefined, click('infra', 'link')],
    ['machine-configs', 'node-config', tab('MachineConfigs')],
    ['kubelet-configs', undefined, tab('KubeletConfigs')],
    ['kubelet-config', undefined, click('Create KubeletConfig')],
  ],
} satisfies Record<string, Stop[]>;

/** Calls `look` at each stop, once it has loaded. */
export async function takeTour(
  page: Page,
  stops: Stop[],
  open: (path: string) => Promise<void>,
  look: (name: string) => Promise<unknown>,
) {
  for (const [name, path, ...steps] of stops) {
    if (path) await open(path);
    await page.getByRole('main', { includeHidden: true }).waitFor();
    for (const step of steps) await step(page);
    await page.mouse.move(0, 0);
    await expect(page.locator('[aria-busy=true]:visible, .MuiSkeleton-root:visible'), name).toHaveCount(0);
    await look(name);
  }
}
