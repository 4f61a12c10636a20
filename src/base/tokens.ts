/** Counts o200k tokens. */
export type TokenCounter = (text: string) => number;

let loading: Promise<TokenCounter> | undefined;

/** The tokenizer takes a quarter of a second to load, so ask for it only when a count is needed. */
export function loadTokenCounter(): Promise<TokenCounter> {
  loading ??= import("gpt-tokenizer/encoding/o200k_base").then(({ countTokens }) => {
    // Source may spell a special token; it is text all the same.
    const options = { disallowedSpecial: new Set<string>() };
    return (text) => countTokens(text, options);
  });
  return loading;
}

export async function fitsBudget(text: string, budget: number): Promise<boolean> {
  // A token is at least one byte long.
  if (Buffer.byteLength(text) <= budget) return true;
  return (await loadTokenCounter())(text) <= budget;
}
