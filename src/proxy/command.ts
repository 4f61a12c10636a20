/** Runs `pleat proxy`, and returns its exit status. */
export function runProxy(_args: readonly string[]): Promise<number> {
  return Promise.resolve(2);
}
