import { existsSync } from 'node:fs';
import path from 'node:path';
import { onPath, run, tool } from './process.js';

// The shell is Chromium without a user interface, and needs much less processor time.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

export function findChromium() {
  const setting = process.env.NODEDECK_CHROMIUM?.trim();
  if (!setting) return NAMES.map(onPath).find(Boolean);
  const file = existsSync(setting) ? path.resolve(setting) : onPath(setting);
  if (!file)
    throw new Error(`NODEDECK_CHROMIUM names ${setting}, which does not exist. Correct it or unset it.`);
  return file;
}

async function hasChromium() {
  const { chromium } = await import('@playwright/test');
  return findChromium() !== undefined || existsSync(chromium.executablePath());
}

async function installWithApt() {
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run(
    'apt-get',
    ['install', '-qq', '-y', '--no-install-recommends', 'chromium-headless-shell', 'fonts-liberation'],
    {
      env,
    },
  );
}

function installWithPlaywright() {
  return tool('playwright', ['install', 'chromium']);
}

export async function ensureChromium() {
  if (await hasChromium()) return;
  console.log('Installing Chromium…');
  // apt goes first where it can, because it also brings the libraries that the browser needs.
  const canUseApt = process.getuid?.() === 0 && onPath('apt-get');
  for (const install of canUseApt ? [installWithApt, installWithPlaywright] : [installWithPlaywright]) {
    await install().catch((error) => console.error(error.message));
    if (await hasChromium()) return;
  }
  throw new Error(
    'The browser tests need Chromium. Run `sudo apt-get install chromium` or `npx playwright install --with-deps chromium`, or set NODEDECK_CHROMIUM to its path.',
  );
}
