import type { Agent } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { errorMessage, isKubeError, KubeError } from './error';
import { runExecPlugin, type PluginCredential } from './exec-plugin';
import { buildEndpoint, createAgent, retireAgent, type Endpoint } from './endpoint';
import { readTlsFiles, readToken, type Target } from './target';
import type { Tuning } from './tuning';

export interface Access {
  endpoint: Endpoint;
  agent: Agent;
}

/** Reads a kubeconfig, from its files or its Secret, as it is now. */
export type TargetSource = () => Target | Promise<Target>;

/** The kubelet and certificate managers rotate the files that a target names. */
const REREAD_FILES_MS = 60_000;

/** Keeps one set of credentials and connections for all requests to an API server, and renews it. */
export class AccessKeeper {
  private target?: Target;
  private targetInDoubt = false;
  private plugin?: PluginCredential;
  private access?: Access;
  private answer?: Promise<Access>;
  private answerUntil = 0;
  private doubtedAt = 0;

  constructor(
    private readonly source: TargetSource,
    private readonly tuning: Tuning,
    private readonly signal: AbortSignal,
  ) {}

  /** Callers share one attempt, and for a moment its failure too, so that a plugin never runs in a herd. */
  current(): Promise<Access> {
    if (this.answer && Date.now() < this.answerUntil) return this.answer;
    this.answerUntil = Infinity;
    this.answer = this.load().catch((error: unknown) => {
      this.targetInDoubt = true;
      this.answerUntil = Date.now() + this.tuning.renewMs;
      throw isKubeError(error) ? error : new KubeError(`Cannot sign in: ${errorMessage(error)}`);
    });
    return this.answer;
  }

  /** After a failure the kubeconfig is read again, since it may have been rotated. */
  doubt(access: Access, failure: 'unauthorized' | 'unreachable'): void {
    const renewing = this.answerUntil === Infinity;
    if (access !== this.access || renewing || Date.now() < this.doubtedAt + this.tuning.renewMs) return;
    this.doubtedAt = Date.now();
    this.targetInDoubt = true;
    if (failure === 'unauthorized') this.plugin = undefined;
    this.release();
  }

  /** Closes idle connections. The next request opens new ones. */
  release(): void {
    if (this.access) retireAgent(this.access.agent);
    if (this.answerUntil !== Infinity) this.answerUntil = 0;
    this.access = undefined;
  }

  private async load(): Promise<Access> {
    const target = await this.loadTarget();
    const plugin = await this.loadPluginCredential(target);
    const endpoint = buildEndpoint(target, plugin);
    if (!this.access || !isDeepStrictEqual(endpoint, this.access.endpoint)) {
      this.release();
      this.access = { endpoint, agent: await createAgent(endpoint) };
    }
    this.answerUntil = Math.min(Date.now() + REREAD_FILES_MS, plugin?.expiresAt ?? Infinity);
    return this.access;
  }

  private async loadTarget(): Promise<Target> {
    if (this.target && !this.targetInDoubt) return this.target;
    try {
      const target = await this.source();
      if (!isDeepStrictEqual(target, this.target)) this.plugin = undefined;
      this.target = target;
    } catch (error) {
      // A workload cluster stays in reach while the management cluster, which holds its Secret, is not.
      if (!this.target) throw error;
    }
    this.targetInDoubt = false;
    return this.target;
  }

  private async loadPluginCredential(target: Target): Promise<PluginCredential | undefined> {
    const { exec, username } = target.user;
    // As in kubectl, credentials that are written down win over a plugin.
    if (!exec || username || readToken(target.user) || readTlsFiles(target).cert) return undefined;
    if (!this.plugin || Date.now() >= this.plugin.expiresAt) {
      const limits = { timeout: this.tuning.execPluginMs, signal: this.signal };
      this.plugin = await runExecPlugin(exec, target, limits);
    }
    return this.plugin;
  }
}
