export interface NestingEstimate {
  /** The most brackets that are open at once. */
  readonly brackets: number;
  /** The most tokens of unfinished constructs at any point, which the parser's recursion cannot exceed. */
  readonly tokens: number;
}

/** What the previous token was. After an operand a slash divides, and a line break may end the statement. */
const OPERAND = 0;
const OPERATOR = 1;
/** `if`, `for`, `while` or `with`, whose parentheses are followed by a statement. */
const CONTROL = 2;
const SEMICOLON = 3;

const LONG_SKIP = 1200;

const CONTROL_WORDS = "if for while with";
const PREFIX_WORDS =
  "else do new typeof void delete await yield return throw case in of instanceof as is extends keyof readonly infer unique satisfies";
/** By `wordKey`, which spares making a string of every word. */
const KEYWORDS = new Map([
  ...CONTROL_WORDS.split(" ").map(
    (word) => [wordKey(word, 0, word.length), { word, kind: CONTROL }] as const,
  ),
  ...PREFIX_WORDS.split(" ").map(
    (word) => [wordKey(word, 0, word.length), { word, kind: OPERATOR }] as const,
  ),
] as [number, { word: string; kind: number }][]);
const CONTINUATION = /(?:else|catch|finally|while|as|in|instanceof|satisfies|extends)\b/y;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,500}\]){1,500}\//y;
const TEMPLATE_STOP = /\\[^]|`|\$\{/g;

/** Counts tokens in one pass, starting afresh wherever a list item or statement is certainly over. */
export function estimateNesting(text: string, allowsJsx: boolean): NestingEstimate {
  // Four numbers for each open bracket: the enclosing `outer`, `chain` and `angles`, and what it follows.
  const open: number[] = [];
  let outer = 0;
  let chain = 0;
  let itemStart = 0;
  let angles = 0;
  let previous = OPERATOR;
  let isNewLine = false;
  let brackets = 0;
  let tokens = 0;
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code <= 32) {
      if (code === 10) isNewLine = true;
      at++;
      continue;
    }
    const start = at++;
    if (isWordCharacter(code)) {
      at = wordEnd(text, at);
      const mayBegin = previous === SEMICOLON || (isNewLine && previous === OPERAND);
      if (mayBegin && !continuesAt(text, start)) chain = itemStart = 0;
      const keyword = code >= 97 && at - start <= 10 ? KEYWORDS.get(wordKey(text, start, at)) : undefined;
      previous = keyword && text.startsWith(keyword.word, start) ? keyword.kind : OPERAND;
      // A comma ends no `else` branch.
      if (previous === CONTROL) itemStart = chain + 1;
    } else {
      const next = at < text.length ? text.charCodeAt(at) : 0;
      if (previous === SEMICOLON && code !== 47) chain = itemStart = 0;
      let kind = OPERATOR;
      let resumesTemplate = false;
      switch (text[start]) {
        case "/":
          if (next === 47 || next === 42) {
            const end = text.indexOf(next === 47 ? "\n" : "*/", at + 1);
            at = end < 0 ? text.length : next === 47 ? end : end + 2;
            tokens = Math.max(tokens, outer + hiddenTokens(text, start, at));
            continue;
          }
          if (next === 62 && angles > 0) angles--;
          else if (previous !== OPERAND) {
            REGEX_LITERAL.lastIndex = start;
            if (REGEX_LITERAL.test(text)) [at, kind] = [REGEX_LITERAL.lastIndex, OPERAND];
          }
          break;
        case '"':
        case "'":
          at = stringEnd(text, start);
          kind = OPERAND;
          break;
        case "\\":
          // An escaped quote opens nothing, or each would be scanned to the end of its line.
          if (next === 34 || next === 39 || next === 96) at++;
          break;
        case "`":
          resumesTemplate = true;
          break;
        case "(":
        case "[":
        case "{":
          open.push(outer, chain, angles, previous);
          outer += chain + angles + 1;
          chain = itemStart = angles = 0;
          if (open.length > brackets * 4) brackets++;
          break;
        case ")":
        case "]":
        case "}": {
          const opener = open.pop();
          angles = open.pop() ?? angles;
          chain = open.pop() ?? chain;
          outer = open.pop() ?? outer;
          itemStart = opener === CONTROL ? chain : 0;
          resumesTemplate = opener === undefined ? false : opener < 0;
          if (opener !== CONTROL) kind = OPERAND;
          break;
        }
        case ",":
          chain = itemStart;
          break;
        case ";":
          kind = SEMICOLON;
          break;
        case "<":
          // Type arguments and JSX elements stay open across commas and lines.
          if (next !== 47) angles++;
          else [at, angles] = [at + 1, Math.max(0, angles - 1)];
          break;
        case ">":
          if (text.charCodeAt(start - 1) === 61) break;
          if (!allowsJsx && angles > 0) angles--;
          if (next === 10 || next === 13) kind = OPERAND;
          break;
      }
      if (resumesTemplate) {
        at = templatePartEnd(text, at);
        kind = text[at - 1] === "{" ? OPERATOR : OPERAND;
        if (kind === OPERATOR) {
          open.push(outer, chain - 2, angles, -1);
          outer += chain + angles + 1;
          chain = itemStart = angles = 0;
        }
      }
      if (at - start >= LONG_SKIP) tokens = Math.max(tokens, outer + hiddenTokens(text, start, at));
      previous = kind;
    }
    isNewLine = false;
    chain++;
    if (outer + chain + angles > tokens) tokens = outer + chain + angles;
  }
  return { brackets, tokens };
}

function wordKey(text: string, start: number, end: number): number {
  return ((end - start) << 16) | ((text.charCodeAt(start) & 255) << 8) | (text.charCodeAt(end - 1) & 255);
}

/** Apart, since V8 would compile the whole scan again for each hot loop in it. */
function wordEnd(text: string, from: number): number {
  let at = from;
  while (at < text.length && isWordCharacter(text.charCodeAt(at))) at++;
  return at;
}

function isWordCharacter(code: number): boolean {
  return (
    (code >= 97 && code <= 122) ||
    (code >= 65 && code <= 90) ||
    (code >= 48 && code <= 57) ||
    code === 95 ||
    code === 36 ||
    code > 127
  );
}

function continuesAt(text: string, at: number): boolean {
  CONTINUATION.lastIndex = at;
  return CONTINUATION.test(text);
}

/** A quote that its line does not close is an apostrophe in JSX text, and hides nothing. */
function stringEnd(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === 10) break;
    if (code === 92) at += text.charCodeAt(at + 1) === 13 ? 2 : 1;
  }
  return start + 1;
}

function templatePartEnd(text: string, from: number): number {
  TEMPLATE_STOP.lastIndex = from;
  for (let stop = TEMPLATE_STOP.exec(text); stop; stop = TEMPLATE_STOP.exec(text)) {
    if (!stop[0].startsWith("\\")) return TEMPLATE_STOP.lastIndex;
  }
  return from;
}

const COSTLY_TOKEN = /[([{<=?]|\*\*|:(?=\s*\w+\s*:)|\b(?:if|do|while|for|with|yield)\b/g;
/** Each level of these takes a fraction of the stack. */
const CHEAP_TOKEN = /[!~+\-.]|\b(?:new|typeof|void|await|delete|keyof|readonly)\b/g;

/**
 * JSX text and regular expressions can fool the scan into skipping code as a comment or string.
 * So what could nest in a long skipped stretch is counted too.
 */
function hiddenTokens(text: string, start: number, end: number): number {
  if (end - start < LONG_SKIP) return 0;
  const skipped = text.slice(start, end);
  return Math.ceil(
    (skipped.match(COSTLY_TOKEN)?.length ?? 0) / 1.5 + (skipped.match(CHEAP_TOKEN)?.length ?? 0) / 6,
  );
}
