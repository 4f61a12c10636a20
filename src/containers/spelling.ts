// How a template writes a name, where a script would write it otherwise.
import { lineStartAt } from "../base/positions.ts";
import type { Respelling, Spelled } from "../model/naming.ts";

function kebabCase(name: string): string {
  return name.replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase();
}

/** For a word of a template. `isShorthand` says that it is an attribute which stands for its own value. */
export function respell(
  text: string,
  { start, old, name, role }: Respelling,
  isShorthand: boolean,
): Spelled | undefined {
  const isKebab = !text.startsWith(old, start);
  const written = isKebab ? kebabCase(old) : old;
  const before = text.slice(lineStartAt(text, start), start);
  // A tag of one word in lower case would be taken for HTML's.
  const spelled = isKebab && !/<\/?$/.test(before) ? kebabCase(name) : name;
  const word = { start, end: start + written.length };
  if (!isShorthand || !role) return isKebab ? { ...word, text: spelled, nameOffset: 0 } : undefined;

  const [key, value] = role === "key" ? [spelled, old] : [written, name];
  const brace = /\{\s*$/.exec(before)?.[0].length ?? 0;
  const [after = ""] = (brace ? /^\s*\}/ : /^(?:[.|]\w+)*/).exec(text.slice(word.end, word.end + 200)) ?? [];
  const isQuoted = /(?:^|\s)(?:v-bind)?[:.]$/.test(before);
  const longhand = `${key}${brace ? "" : after}=${isQuoted ? `"${value}"` : `{${value}}`}`;
  return {
    start: start - brace,
    end: word.end + after.length,
    text: longhand,
    nameOffset: role === "key" ? 0 : longhand.length - 1 - value.length,
  };
}
