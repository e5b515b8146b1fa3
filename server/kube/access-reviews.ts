/** Asks an API server what a user may do, and remembers the answers for a few seconds. */
import { noop } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { valueAt } from '@/lib/base/path';
import { callerKey, type User } from './caller';
import { impersonating } from './impersonation';
import type { Sender } from './transport';

export interface Question {
  verb: string;
  group: string;
  resource: string;
  namespace?: string;
  name?: string;
}

interface Answer {
  question: Question;
  askedAt: number;
  allowed: Promise<boolean>;
  known?: boolean;
  /** The answer before this one, which stands for it in `granted` until it is known. */
  knownBefore?: boolean;
  renewing?: boolean;
}

const PATH = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
/** In lives of an answer. An idle page may ask again only after an answer has ended, and must hear of changes meanwhile. */
const LATELY = 1.75;
const MOST_USERS = 1000;

export class AccessReviews {
  private readonly users = new LRUCache<string, Map<string, Answer>>({
    max: MOST_USERS,
    memoMethod: () => new Map(),
  });

  /** No answer counts for longer than `lifeMs`. One in use is renewed from half of that on, so nobody waits. */
  constructor(
    private readonly sender: Sender,
    private readonly lifeMs: number,
  ) {}

  /** Rejects when the API server cannot say. A refusal lasts `patience` times as long as a consent. */
  allows(user: User, question: Question, patience = 1): Promise<boolean> {
    const answers = this.users.memo(callerKey(user));
    const key = JSON.stringify(question);
    const last = answers.get(key);
    const age = last ? (Date.now() - last.askedAt) / (last.known === false ? patience : 1) : Infinity;
    if (last && age < this.lifeMs) {
      if (last.known !== undefined && !last.renewing && age > this.lifeMs / 2) {
        last.renewing = true;
        // A change brings every browser back at once, and their answers should not wait behind all these reviews.
        const delayMs = (Math.random() * (this.lifeMs - age)) / 2;
        setTimeout(() => {
          const next = this.ask(user, question);
          next.allowed.then(() => answers.set(key, next), noop);
        }, delayMs).unref();
      }
      return last.allowed;
    }
    const answer = this.ask(user, question);
    if (age < LATELY * this.lifeMs) answer.knownBefore = last?.known;
    answers.set(key, answer);
    answer.allowed.catch(() => answers.get(key) === answer && answers.delete(key));
    return answer.allowed;
  }

  /** What the user has been allowed lately. It asks nothing. */
  granted(user: User): Question[] {
    const answers = [...(this.users.peek(callerKey(user))?.values() ?? [])];
    return answers
      .filter(
        ({ known, knownBefore, askedAt }) =>
          (known ?? knownBefore) && Date.now() - askedAt < LATELY * this.lifeMs,
      )
      .map(({ question }) => question);
  }

  private ask(user: User, question: Question): Answer {
    const request = { method: 'POST', path: PATH, body: { spec: { resourceAttributes: question } } } as const;
    const answer: Answer = {
      question,
      askedAt: Date.now(),
      allowed: impersonating(this.sender, user)
        .send(request)
        .then(({ body }) => (answer.known = valueAt(body, ['status', 'allowed']) === true)),
    };
    return answer;
  }
}
