const DIGITS = Buffer.from("0123456789abcdefghijklmnopqrstuv");
const DIGITS_PER_KEY = 6;

/**
 * Spells keys as tokens for FTS5. Only their lowest 30 bits count. `markOf` gives a number under 32,
 * which becomes a further digit.
 */
export function tokensOf(keys: readonly number[], markOf?: (key: number) => number): string {
  const text = Buffer.allocUnsafe(keys.length * (DIGITS_PER_KEY + 2));
  let length = 0;
  for (const key of keys) {
    for (let digit = 0; digit < DIGITS_PER_KEY; digit++)
      text[length++] = DIGITS[(key >>> (digit * 5)) & 31] as number;
    if (markOf) text[length++] = DIGITS[markOf(key)] as number;
    text[length++] = 0x20;
  }
  return text.toString("latin1", 0, length);
}
