import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { takeTour, type Stop } from './tour';

/** What axe finds serious on the screen as it is. Only colours differ in the dark. */
export async function accessibilityFaults(page: Page) {
  const faults: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toContainClass(colorScheme);
    // Colours half-way through a transition would be judged.
    await page.evaluate(() => document.getAnimations().forEach((each) => each.cancel()));
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    if (colorScheme === 'dark') axe.withRules('color-contrast');
    // What lies behind a dialog has a stop of its own.
    if (await page.getByRole('dialog').count()) axe.include('.MuiModal-root:not([aria-hidden])');
    for (const { id, impact, nodes } of (await axe.analyze()).violations) {
      if (impact === 'serious' || impact === 'critical')
        faults.push(`${colorScheme}: ${id} at ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
    }
  }
  return faults;
}

export function expectAccessible(page: Page, stops: Stop[], open: (path: string) => Promise<void>) {
  return takeTour(page, stops, open, async (name) =>
    expect.soft(await accessibilityFaults(page), name).toEqual([]),
  );
}
