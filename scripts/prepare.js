// npm runs `prepare` before it packs, which needs a build, and after an install in the clone, which does not.
// An install from a git URL does both in turn.
const { INIT_CWD, npm_command: command } = process.env;
const isInstallInClone = INIT_CWD === process.cwd() && ['install', 'ci'].includes(command);

if (!isInstallInClone) await import('./build.js');
