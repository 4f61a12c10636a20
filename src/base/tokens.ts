/** Counts o200k tokens. */
export type TokenCounter = (text: string) => number;

/** The vocabulary is 4 MB to read, so ask for it only when a count is needed. */
export async function loadTokenCounter(): Promise<TokenCounter> {
  return (await import("./token-counter.ts")).countTokens;
}

export async function fitsBudget(text: string, budget: number): Promise<boolean> {
  // A token is at least one byte long.
  if (Buffer.byteLength(text) <= budget) return true;
  return (await loadTokenCounter())(text) <= budget;
}
