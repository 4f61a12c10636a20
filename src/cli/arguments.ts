/** People also write `pleat --project x graph`. */
export function withOptionsAfterVerb(args: readonly string[]): string[] {
  let at = 0;
  while (/^--(?:json$|project(?:$|=))/.test(args[at] ?? "")) at += args[at] === "--project" ? 2 : 1;
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)];
}

/** The value of `--project`, without parsing the rest. Use it only where a wrong guess just costs time. */
export function guessProject(args: readonly string[]): string | undefined {
  const at = args.findLastIndex((arg) => /^--project(?:$|=)/.test(arg));
  return args[at] === "--project" ? args[at + 1] : args[at]?.slice("--project=".length);
}
