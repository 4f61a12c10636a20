/** Stands for one character of literal text. It is neither a letter nor a space. */
export const MASK = "\uE000";

const DELIMITED = new RegExp(
  [
    /(?<fence>`+|~{3,})[^]*?(?:(?<!`)\k<fence>(?!`)|$)/,
    /"""[^]*?(?:"""|$)/,
    /"(?:\\[^]|[^"\\])*(?:"|\\?$)/,
    // An apostrophe inside a word neither opens nor closes a quotation.
    /(?<![A-Za-z0-9])['‘][^]*?(?:['’](?![A-Za-z0-9])|$)/,
    /\b[rbfu]'[^'\n]*'/,
    /[“„«][^]*?(?:[”“»]|$)/,
    /<(?<tag>code|pre|kbd|samp|examples?)\b[^]*?(?:<\/\k<tag>>|$)/,
    /<[A-Za-z][^<>\n]*>/,
    // A regular expression that holds a space.
    /(?<!\S)\/[^\s/]+ [^/\n]*(?=\/)/,
    // A path may hold spaces.
    /[\\/][^\s\\/]+(?: [^\s\\/]+){1,3}(?=[\\/]|\.[a-z]\w{0,3}\b)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

const UNDELIMITED = new RegExp(
  [
    // Indented code, block quotes, shell sessions and tables.
    /^(?: {4}|\t| *[>$|]).*/,
    // A line of code that has no fence.
    /^.*(?:=>|->|&&|\|\|| [-+*/<>=!:]?= | \| |;[ \t]*$).*/,
    // An example or a default may be a literal value, even without quotes.
    /\b(?:examples?|usage)\b[^\n:.]{0,20}:[ \t*]*\r?\n(?:\s*\n)?(?:.+\n?)*/,
    /\b(?:e\.g\.|examples?\b|such as\b|(?:defaults?|format|usage|syntax|pattern|one of):).*?(?=[.!?](?:\s|$)|$)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gim",
);

const CLOSERS: Readonly<Record<string, string>> = { "{": "}", "[": "]", "(": ")" };

/** The text at the same length, with code, quotations and examples masked. What never closes runs to the end. */
export function maskLiteralText(text: string): string {
  const mask = (span: string): string => MASK.repeat(span.length);
  return maskBrackets(text.replace(DELIMITED, mask)).replace(UNDELIMITED, mask);
}

/** Parentheses count only after a name, as in a call; others hold prose. */
function maskBrackets(text: string): string {
  const awaited: string[] = [];
  let masked = "";
  for (let index = 0; index < text.length; index++) {
    const character = text[index]!;
    const isProse = character === "(" && awaited.length === 0 && !/\w/.test(text[index - 1] ?? "");
    const closer = CLOSERS[character];
    if (closer !== undefined && !isProse) awaited.push(closer);
    masked += awaited.length > 0 ? MASK : character;
    if (character === awaited.at(-1)) awaited.pop();
  }
  return masked;
}
