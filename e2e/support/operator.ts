import { expect, test, type Locator, type Page } from '@playwright/test';
import { groupRegion, reviewDialog } from './fixtures';
import type { InputDevice } from './input-devices';

/** Someone at the console, who never types an address. Each review leaves a screenshot in test-results. */
export class Operator {
  private shots = 0;

  constructor(
    readonly page: Page,
    private readonly device: InputDevice,
  ) {}

  press(name: string | RegExp, role: Parameters<Page['getByRole']>[0] = 'button', within?: Locator) {
    return this.device.press((within ?? this.page).getByRole(role, { name, exact: true }).last());
  }

  type(label: string, text: string) {
    return this.device.type(this.page.getByRole('dialog').getByLabel(label, { exact: true }), text);
  }

  async goTo(tab: string) {
    await this.press('Node Management', 'link');
    await this.press(tab, 'tab');
    await expect(this.page.getByRole('tab', { name: tab, exact: true, selected: true })).toBeVisible();
  }

  async configure(group: string, tab = 'Cluster API') {
    await this.press('Group Configuration', 'button', groupRegion(this.page, group));
    await this.press(tab, 'tab');
  }

  look() {
    return this.page.screenshot({
      path: test.info().outputPath(`${`${++this.shots}`.padStart(2, '0')}.png`),
    });
  }

  /** Reads the open review, which must say this, and applies it. */
  async apply(says: string | RegExp) {
    const review = reviewDialog(this.page);
    await expect(review.locator('[aria-busy=false]')).toBeVisible();
    await this.look();
    await expect(review).toContainText(says);
    const apply = review.getByRole('button', { name: 'Apply' });
    for (const box of (await review.getByRole('checkbox', { checked: false }).all()).reverse())
      if (await apply.isDisabled()) await this.device.press(box);
    await this.device.press(apply);
    await expect(review).toBeHidden();
  }

  async save(says: string | RegExp) {
    await this.look();
    await this.press('Save');
    await this.apply(says);
  }
}
