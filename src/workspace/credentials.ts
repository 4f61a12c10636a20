// Secrets that are known by their content, whatever their file is called.
import { fileNameOf } from "../base/paths.ts";
import type { Config } from "./config.ts";
import type { Protection } from "./directives.ts";
import { isLifted } from "./patterns.ts";

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
// Code that only names the header is followed by no key. In a string, quotes may stand between the lines.
const KEY_START =
  /^(?:\s|\\+[nr])+(?:[\w+/]{12}|(?:Proc-Type|Version|Comment): )|^(?:[\s"'`+,.]|\\[nr]?)*[A-Za-z\d+/]{40}/;
const KEY_REST = /[^]{0,20000}?(?=-----END )|[\w+/=\s\\]*/y;
const PACKAGE_SETTINGS = /^\.(?:npmrc|yarnrc(?:\.yml)?)$|^\.?bunfig\.toml$/;
// `${NPM_TOKEN}` only names a token.
const PACKAGE_TOKEN =
  /(?:_auth(?:Token)?|password|AuthIdent|\btoken|AuthToken)["']?[ \t]*[=: ][ \t]*["']?[^\s$"'=]|:\/\/[^\s/:]+:[^\s/$@]+@/i;

/** The private keys in a text, between their first and last lines. A file that is a credential is covered whole. */
export function findCredentials(path: string, text: string, config: Config): Protection[] {
  const keys = text.includes("PRIVATE KEY") ? privateKeysIn(text) : [];
  const isWholeFile =
    (/^\s*-----BEGIN /.test(text) && text.search(KEY_HEADER) >= 0) ||
    text.startsWith("PuTTY-User-Key-File-") ||
    (PACKAGE_SETTINGS.test(fileNameOf(path)) && PACKAGE_TOKEN.test(text));
  const found: Protection[] = isWholeFile
    ? [{ kind: "restrict", start: 0, end: text.length, isWholeFile }]
    : keys;
  return found.length > 0 && isLifted(config, path) ? [] : found;
}

export function privateKeysIn(text: string): Protection[] {
  return [...text.matchAll(KEY_HEADER)].flatMap(({ index, 0: header }): Protection | [] => {
    const start = (KEY_REST.lastIndex = index + header.length);
    if (!KEY_START.test(text.slice(start, start + 400))) return [];
    return {
      kind: "restrict",
      start,
      end: start + (KEY_REST.exec(text)?.[0].length ?? 0),
      isWholeFile: false,
    };
  });
}
