import { Script } from "node:vm";
import { PleatError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { escapeRegExp } from "../../base/text.ts";

const POSIX_CLASSES = new Map([
  ["alnum", "A-Za-z0-9"],
  ["alpha", "A-Za-z"],
  ["blank", " \\t"],
  ["digit", "0-9"],
  ["lower", "a-z"],
  ["punct", "!-/:-@\\[-`{-~"],
  ["space", "\\s"],
  ["upper", "A-Z"],
  ["word", "\\w"],
  ["xdigit", "0-9A-Fa-f"],
]);
const ANCHORS = new Map([
  ["\\A", "(?<![^])"],
  ["\\z", "(?![^])"],
  ["\\Z", "(?![^])"],
]);
// JavaScript reads an escape that it does not know as the plain letter, and would then find nothing.
const UNKNOWN_ESCAPE = /^\\(?:[aeghijlmoqyCE-OQRTUVXY]|[pP](?!\{)|x\{)/;
const ESCAPE_OR_CLASS = /\\[pPx]\{|\\.|\[:(\^?[a-z]+):\]/g;

export interface Query {
  readonly query: string;
  readonly isRegex: boolean;
  readonly ignoresCase: boolean;
  readonly isWord: boolean;
}

export function patternOf({ query, isRegex, ignoresCase, isWord }: Query): RegExp {
  // Literal text in lower case matches any case, as in most editors.
  const { source, flags } = isRegex
    ? compileRegex(query)
    : new RegExp(escapeRegExp(query).replace(/\r?\n/g, "\\r?\\n"), /\p{Lu}/u.test(query) ? "g" : "gi");
  // The letters of other alphabets are listed, as the flag that names them would refuse many regexes.
  const letter = "[\\w\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u1FFF]";
  const bounded = isWord ? `(?<!${letter})(?:${source})(?!${letter})` : source;
  return new RegExp(bounded, ignoresCase && !flags.includes("i") ? `${flags}i` : flags);
}

/** JavaScript's syntax, plus what the users of other engines write most. */
export function compileRegex(pattern: string): RegExp {
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern.slice(prefix.length).replaceAll("(?P<", "(?<").replace(ESCAPE_OR_CLASS, translate);
  const flags = [...new Set(`gm${inline}${/\\p\{/i.test(source) ? "u" : ""}`)].join("");
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidRegex(messageOf(error));
  }
}

function translate(token: string, className: string | undefined): string {
  const translated = className === undefined ? ANCHORS.get(token) : POSIX_CLASSES.get(className);
  if (translated) return translated;
  if (className === undefined && !UNKNOWN_ESCAPE.test(token)) return token;
  throw invalidRegex(`${token} is not in JavaScript's regex syntax`);
}

function invalidRegex(cause: string): PleatError {
  return new PleatError("INVALID_INPUT", `${cause}. Fix it, or go without regex.`);
}

const runWork = new Script("globalThis[Symbol.for('pleat.timedWork')]()");

/** Only a script's timeout can interrupt a running regex. */
export function withinTimeLimit<T>(work: () => T, what: "regex" | "pattern" = "regex"): T {
  const slot = Symbol.for("pleat.timedWork");
  Reflect.set(globalThis, slot, work);
  try {
    return runWork.runInThisContext({ timeout: LIMITS.regexMilliseconds }) as T;
  } catch (error) {
    if (systemCodeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new PleatError(
      "LIMIT_EXCEEDED",
      `The ${what} ran for over ${LIMITS.regexMilliseconds / 1000} s. Simplify it; ${what === "regex" ? "nested repeats such as (a+)+" : "several $$$ in a row"} are the usual cause.`,
    );
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}
