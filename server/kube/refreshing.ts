import { waitAtMost } from './waiting';

/** How long callers who could be told what is already known wait for a new answer. */
const PATIENCE_MS = 2_000;

/** A cached answer from an API server, which outlasts an outage without slowing its callers down. */
export class Refreshing<Value> {
  private last?: { value: Value; at: number };
  private failure?: { error: unknown };
  private running?: { done: Promise<void>; patientUntil: number };

  constructor(
    private readonly load: (previous?: Value) => Promise<Value>,
    private readonly freshMs: number,
  ) {}

  /** Falls back on an old answer. */
  async get(): Promise<Value> {
    if (!this.last) return this.refresh();
    if (Date.now() - this.last.at >= this.freshMs) {
      const { done, patientUntil } = this.start();
      if (!this.failure) await waitAtMost(patientUntil - Date.now(), done);
    }
    return this.last.value;
  }

  /** A new answer or an error. A server that failed last time is not waited for long. */
  async refresh(): Promise<Value> {
    const { done, patientUntil } = this.start();
    await (this.failure ? waitAtMost(patientUntil - Date.now(), done) : done);
    if (this.failure || !this.last) throw this.failure?.error;
    return this.last.value;
  }

  private start(): { done: Promise<void>; patientUntil: number } {
    this.running ??= { done: this.run(), patientUntil: Date.now() + PATIENCE_MS };
    return this.running;
  }

  private async run(): Promise<void> {
    try {
      this.last = { value: await this.load(this.last?.value), at: Date.now() };
      this.failure = undefined;
    } catch (error) {
      this.failure = { error };
    }
    this.running = undefined;
  }
}
