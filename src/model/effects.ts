export const EFFECTS = [
  "filesystem-read",
  "filesystem-write",
  "network-read",
  "network-write",
  "database-read",
  "database-write",
  "process-spawn",
  "locking",
  "transaction",
] as const;

export type Effect = (typeof EFFECTS)[number];

/** Which of a language's library calls touch the outside world. */
export interface EffectRules {
  /**
   * Tested against the full name of a call that leaves the project: the module as it is imported, then
   * each member after a dot, as in `os.path.exists` or `net/http.Client.Do`. A global stands alone.
   */
  readonly calls: Partial<Record<Effect, RegExp>>;
  /** Tested against a method's bare name where the receiver is not the project's. A match is a guess. */
  readonly methods: Partial<Record<Effect, RegExp>>;
  /** The full names of calls that run code which the text does not show. */
  readonly dynamic?: RegExp;
  /** The full names of calls that throw, as `panic` does. */
  readonly throwing?: RegExp;
}
