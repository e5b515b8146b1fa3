import { randomBytes } from 'node:crypto';
import { setFlagsFromString } from 'node:v8';
import open from 'open';
import { BASE_PATH } from '@/lib/api/urls';
import { checkKubeconfig } from '@/server/kube/kubeconfig';
import { log } from '@/server/log';
import { settingsSchema, type Settings } from '@/server/settings';
import { startBackend } from './backend';
import { exposureWarning, reachableHost } from './exposure';
import type { Flags } from './flags';
import { listen } from './listener';
import { withTokens } from './repositories';
import { startSandbox } from './sandbox';
import { oidcSettingsFrom } from './sign-in';
import { chooseSource, stateFolderOf } from './source';
import { startWeb } from './web';

/** What the scripts of a clone add to the installed command. */
export interface ServeOptions {
  /** Brings the build up to date. It is slow, so it runs after all that can be checked quickly. */
  build?: () => Promise<void>;
  /** Serves the sources. Next reloads the pages, and `watchBackend` hands over the rest after each edit. */
  dev?: { watchBackend(use: (start: typeof startBackend) => Promise<void>): Promise<void> };
}

type Cleanup = () => Promise<void> | void;

/** Runs the console until it is told to stop. Throws if it cannot start, or if its sandbox ends. */
export async function serve(flags: Flags, options: ServeOptions): Promise<void> {
  const cleanups: Cleanup[] = [];
  try {
    await Promise.race([stopSignal(), run(flags, options, cleanups)]);
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup();
  }
}

/** The handlers stay, because Ctrl-C arrives twice under npm, and the second must not cut the cleanup short. */
function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}

async function run(flags: Flags, { build, dev }: ServeOptions, cleanups: Cleanup[]): Promise<void> {
  const source = chooseSource(flags, process.env);
  const settings = settingsFrom(flags, source.kind === 'kubeconfig' ? source.files : []);
  const warning = settings.oidc ? undefined : exposureWarning(flags);
  if (source.kind === 'kubeconfig') checkKubeconfig(settings);
  const listener = await listen(flags.host, flags.port);
  settings.port = listener.port;
  const metrics =
    flags.metricsPort === undefined
      ? undefined
      : await listen(flags.host, flags.metricsPort, '--metrics-port');
  await build?.();

  const sandbox =
    source.kind === 'sandbox' ? await startSandbox(source.announcement, flags.scenario) : undefined;
  if (sandbox) {
    cleanups.push(sandbox.stop);
    settings.kubeconfigFiles = [sandbox.kubeconfig];
    settings.repositories = sandbox.repositories;
    settings.timeline = true;
    checkKubeconfig(settings);
  }

  // V8 would let the garbage of a long list grow to four times the heap that is in use.
  setFlagsFromString('--heap-growing-percent=30');
  const address = new URL(`http://${reachableHost(flags.host)}:${listener.port}`);
  const pages = await startWeb(address, !!dev);
  let backend = startBackend(settings, pages);
  cleanups.push(() => backend.close(), listener.close);
  listener.answerWith((request, response) => backend.answer(request, response));
  metrics?.answerWith((request, response) => backend.answerMetrics(request, response));
  await dev?.watchBackend((start) => {
    const outdated = backend;
    backend = start(settings, pages);
    return outdated.close();
  });
  if (warning) console.error(warning);
  if (settings.oidc || metrics)
    log.info({ url: settings.publicUrl, port: listener.port, metricsPort: metrics?.port }, 'ready');
  if (!settings.oidc) announce(address, settings, flags);
  await (sandbox?.ended ?? new Promise(() => undefined));
}

function settingsFrom(flags: Flags, kubeconfigFiles: string[]): Settings {
  return settingsSchema.parse({
    ...flags,
    kubeconfigFiles,
    stateFolder: stateFolderOf(process.env),
    repositories: withTokens(flags.gitRepositories, flags.gitTokens),
    oidc: oidcSettingsFrom(flags),
    token: flags.token ?? randomBytes(24).toString('hex'),
    // The printed link has this name, so it must work.
    allowedHosts: [...flags.allowedHosts, reachableHost(flags.host)],
  });
}

function announce(address: URL, { token, readOnly, publicUrl }: Settings, { noOpen }: Flags): void {
  const link = new URL(`${BASE_PATH}?${new URLSearchParams({ token })}`, address).href;
  if (publicUrl) console.log(`From elsewhere, open ${publicUrl} with the same token.`);
  console.log(`\nNodedeck is ready${readOnly ? ', read-only' : ''}. Ctrl-C stops it.\n\n  ${link}\n`);
  if (noOpen || !process.stdout.isTTY) return;
  // Without a browser, as over SSH, the printed link is all that is needed.
  open(link).catch(() => undefined);
}
