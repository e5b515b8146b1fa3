import { spawnSync } from 'node:child_process';

// npm runs `prepare` before it packs, which needs a build, and after an install in the clone, which does not.
// An install from a git URL does both in turn.
const { INIT_CWD, npm_command: command } = process.env;
const isInstallInClone = INIT_CWD === process.cwd() && ['install', 'ci'].includes(command);

if (!isInstallInClone) {
  // Progress goes to standard error, because scripts read the tarball's name from `npm pack`.
  const build = spawnSync(process.execPath, ['scripts/build.js'], {
    stdio: ['ignore', process.stderr, 'inherit'],
  });
  process.exitCode = build.status ?? 1;
}
