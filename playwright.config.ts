import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/lib/chromium.js';
import { PATIENCE } from './scripts/lib/patience.js';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.e2e.ts',
  // One worker, so that all files share the sandboxes.
  workers: 1,
  retries: 0,
  reporter: 'list',
  // Tests wait for conditions, so a generous limit costs time only when one fails.
  timeout: 180_000 * PATIENCE,
  expect: { timeout: 60_000 * PATIENCE },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    // Without a GPU, traces and animations take more time than the tests. Pass --trace on to get one.
    screenshot: 'only-on-failure',
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath: findChromium(),
      // The browser has no business on the network beyond loopback.
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
