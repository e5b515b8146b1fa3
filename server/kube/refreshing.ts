import { waitAtMost } from './waiting';

/** How long a caller who could be given an old answer waits for a new one. */
const REFRESH_PATIENCE_MS = 1_000;

/** A cached answer from an API server, which outlasts an outage without slowing its callers down. */
export class Refreshing<Value> {
  private last?: { value: Value; at: number };
  private running?: { result: Promise<Value>; since: number };
  private failing = false;

  constructor(
    private readonly load: (previous?: Value) => Promise<Value>,
    private readonly freshMs: number,
  ) {}

  async get(): Promise<Value> {
    if (!this.last) return this.refresh();
    if (Date.now() - this.last.at >= this.freshMs) {
      const refreshed = this.refresh().catch(() => undefined);
      const waited = Date.now() - (this.running?.since ?? 0);
      if (!this.failing) await waitAtMost(REFRESH_PATIENCE_MS - waited, refreshed);
    }
    return this.last.value;
  }

  /** Asks the server now, or joins the call that is under way. */
  refresh(): Promise<Value> {
    this.running ??= { result: this.run(), since: Date.now() };
    return this.running.result;
  }

  private async run(): Promise<Value> {
    try {
      this.last = { value: await this.load(this.last?.value), at: Date.now() };
      this.failing = false;
      return this.last.value;
    } catch (error) {
      this.failing = true;
      throw error;
    } finally {
      this.running = undefined;
    }
  }
}
