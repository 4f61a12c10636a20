/** Past one of these, a file is skipped or a call refused. `docs/configuration.md` lists them for users. */
export const LIMITS = {
  fileBytes: 8 * 1024 * 1024,
  /** Levels of a syntax tree. Generated operator and `else if` chains reach several hundred. */
  nesting: 1000,
  parseMilliseconds: 20_000,
  regexMilliseconds: 5000,
  requestBytes: 8 * 1024 * 1024,
} as const;
