import { PleatError, isMissingPath, systemCodeOf } from "../../base/errors.ts";
import { fileNameOf } from "../../base/paths.ts";
import { LineMap, type Span, mergeSpans, slice } from "../../base/positions.ts";
import { escapeRegExp } from "../../base/text.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { COMMON_KEYWORDS } from "../../syntax/common-keywords.ts";
import { analyzeText, maskedSpans } from "../../workspace/analysis.ts";
import type { Config } from "../../workspace/config.ts";
import { findCredentials } from "../../workspace/credentials.ts";
import { holdsDirectiveComment, mentionsDirective } from "../../workspace/directives.ts";
import { readRawFile } from "../../workspace/disk.ts";
import { decodeFile } from "../../workspace/encoding.ts";
import { applyMask } from "../../workspace/masking.ts";
import { restrictedBy } from "../../workspace/patterns.ts";
import type { FileChange } from "./scratch.ts";

// Tools shorten long values in the middle, so any piece of this length counts as the value.
const PIECE = 8;
const SHORTEST = 4;
const SECRET_VARIABLE = /TOKEN|SECRET|PASSW|CREDENTIAL|(?:^|_)KEY(?:$|_)/i;
const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`]*)`|\b(\d[\w.]{3,})/g;
const NO_SECRET = /^(?:true|false|null|none)$/i;

/** What a tool's output must not repeat: restricted lines, and the values in them. */
export class Secrets {
  readonly #lines = new Set<string>();
  readonly #shortValues = new Set<string>();
  readonly #pieces = new Set<string>();
  /** By file name, the ranges of restricted lines. */
  readonly #places = new Map<string, [first: number, last: number][]>();

  /** `paths` includes the ignored files that match `restrictPatterns`. */
  static async collect(
    root: string,
    config: Config,
    paths: Iterable<string>,
    changes: readonly FileChange[],
  ): Promise<Secrets> {
    const secrets = new Secrets();
    const isRestricted = restrictedBy(config);
    const add = (path: string, bytes: Buffer | undefined): Promise<void> | undefined =>
      bytes && secrets.#addFile(path, bytes, isRestricted(path), config);
    for (const path of paths) await add(path, readIfPossible(root, path));
    for (const { path, before, after } of changes)
      for (const bytes of [before, after]) await add(path, bytes);
    for (const [name, value = ""] of Object.entries(process.env))
      if (SECRET_VARIABLE.test(name) && value.length >= PIECE && !/^(?:\/|\w:\\)/.test(value))
        secrets.#addValue(value);
    return secrets;
  }

  mask(output: string): string {
    const spans: Span[] = [];
    const addMatches = (pattern: RegExp): void => {
      for (const { index, 0: text } of output.matchAll(pattern))
        spans.push({ start: index, end: index + text.length });
    };
    for (const line of this.#lines)
      for (let at = output.indexOf(line); at >= 0; at = output.indexOf(line, at + line.length))
        spans.push({ start: at, end: at + line.length });
    for (const value of this.#shortValues)
      addMatches(new RegExp(`(?<!\\w)${escapeRegExp(value)}(?!\\w)`, "g"));
    for (let at = 0; this.#pieces.size > 0 && at + PIECE <= output.length; at++)
      if (this.#pieces.has(output.slice(at, at + PIECE))) spans.push({ start: at, end: at + PIECE });
    // A message about a restricted line names what stands in it.
    for (const match of output.matchAll(
      /(?<![\w.-])([\w.-]+)[:(](\d+)(?:[:,]\d+)?\)?:? (.+(?:\n[ \t]+\S.*)*)/g,
    )) {
      const [whole, name = "", line, message = ""] = match;
      const end = match.index + whole.length;
      if (this.#places.get(name)?.some(([first, last]) => first <= Number(line) && Number(line) <= last))
        spans.push({ start: end - message.length, end });
    }
    return applyMask(output, mergeSpans(spans)).replace(/\u2588+/g, "[restricted]");
  }

  async #addFile(path: string, bytes: Buffer, isRestricted: boolean, config: Config): Promise<void> {
    const decoded = decodeFile(bytes, languageOfPath(path));
    const text = "text" in decoded ? decoded.text : bytes.toString();
    if (!isRestricted && !mentionsDirective(text) && findCredentials(path, text, config).length === 0) return;
    const analysis = isRestricted ? undefined : await analyzeText(path, text, config);
    const whole = [{ start: 0, end: text.length }];
    if (analysis?.status === "skipped" && !holdsDirectiveComment(text, "restrict")) return;
    const spans = analysis && "text" in analysis ? maskedSpans(analysis.protections) : whole;
    const lines = new LineMap(text);
    for (const span of spans) {
      const name = fileNameOf(path);
      this.#places.set(name, [
        ...(this.#places.get(name) ?? []),
        [lines.lineOf(span.start), lines.lastLineOf(span)],
      ]);
      this.#addText(slice(text, span), !analysis || !("facts" in analysis));
    }
  }

  #addText(text: string, isData: boolean): void {
    for (const match of text.matchAll(LITERAL)) this.#addValue(match.slice(1).find(Boolean) ?? "");
    for (const line of text.split("\n").map((written) => written.trim())) {
      // A line such as `else:` tells nothing, and masking it would garble the rest.
      const isTelling = line
        .match(/[\p{L}\p{N}_]+/gu)
        ?.some((word) => isData || !COMMON_KEYWORDS.has(word.toLowerCase()));
      if (line.length >= SHORTEST && isTelling) this.#lines.add(line);
      if (!isData || line.startsWith("#")) continue;
      const value = line
        .replace(/^(?:export\s+)?["']?[\w.-]{1,64}["']?\s*[=:]\s*(?=[^=])/, "")
        .replace(/\s+#.*|,$/, "");
      this.#addValue(value.replace(/^(["'])(.*)\1$/, "$2"));
      // The password in a URL.
      this.#addValue(/:\/\/[^:@]*:([^@]+)@/.exec(value)?.[1] ?? "");
    }
  }

  #addValue(value: string): void {
    if (value.trim().length < SHORTEST || NO_SECRET.test(value)) return;
    if (value.length < PIECE) this.#shortValues.add(value);
    for (let at = 0; at + PIECE <= value.length; at++) {
      const piece = value.slice(at, at + PIECE);
      if (/\w/.test(piece)) this.#pieces.add(piece);
    }
  }
}

function readIfPossible(root: string, path: string): Buffer | undefined {
  try {
    return readRawFile(root, path).bytes;
  } catch (error) {
    // A link's target is listed itself, and what we cannot read, no tool that we start can.
    if (
      error instanceof PleatError ||
      isMissingPath(error) ||
      /^E(?:LOOP|ACCES|NXIO)$/.test(systemCodeOf(error) ?? "")
    )
      return undefined;
    throw error;
  }
}
