import { setLatest } from "../base/collections.ts";
import { sha256 } from "../base/hashes.ts";
import { PleatError, messageOf } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { LineMap, type Span, contains, mergeSpans } from "../base/positions.ts";
import type { FileFacts, SymbolFact } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import { extractFacts, languageOfPath, languageOfText } from "../languages/registry.ts";
import { isProseOrData } from "../languages/unparsed.ts";
import type { Config } from "./config.ts";
import { findCredentials } from "./credentials.ts";
import { type Protection, findProtections, holdsDirectiveComment, mentionsDirective } from "./directives.ts";
import { decodeFile } from "./encoding.ts";
import { applyMask, maskFacts, nameableSymbols } from "./masking.ts";
import { signatureOf } from "./signatures.ts";

export interface SignedSymbol extends SymbolFact {
  readonly signature: string;
}

export interface SignedFacts extends FileFacts {
  readonly symbols: readonly SignedSymbol[];
}

/** A file as the rest of Pleat may see it: nothing in here holds restricted text. */
export type Analysis =
  /** `withheld` is restricted as a whole; `skipped` cannot be read as text, or is past a limit. */
  | { readonly status: "withheld" | "skipped"; readonly reason: string }
  /** Can be searched and read by line. A `reason` says why source code has no symbols. */
  | {
      readonly status: "text";
      readonly text: string;
      readonly protections: readonly Protection[];
      readonly reason?: string;
    }
  /** A `reason` names its first syntax error. */
  | {
      readonly status: "parsed";
      readonly text: string;
      readonly protections: readonly Protection[];
      readonly facts: SignedFacts;
      readonly reason?: string;
    };

const HOLDS_CREDENTIAL: Analysis = { status: "withheld", reason: "restricted: it holds a key or token" };

/** The language in which a file is parsed, unless the config leaves it out. */
export function enabledLanguage(path: string, text: string, config: Config): Language | undefined {
  const language = languageOfText(path, text);
  return language && config.languages.includes(language.id) ? language : undefined;
}

export function maskedSpans(protections: readonly Protection[]): Span[] {
  return mergeSpans(protections.filter(({ kind }) => kind === "restrict"));
}

/**
 * The one way from a file's bytes to its text and facts. The caller applies `restrictPatterns` first.
 * One of many is not remembered: the collector would copy its facts twice, for nothing.
 */
export async function analyzeFile(
  path: string,
  bytes: Buffer,
  config: Config,
  isOneOfMany = false,
): Promise<Analysis> {
  const decoded = decodeFile(bytes, languageOfPath(path));
  if ("reason" in decoded) return { status: "skipped", ...decoded };
  return (isOneOfMany && held.users === 0 ? analyze : analyzeText)(path, decoded.text, config);
}

/** A patch's plan, its check and the index all ask about the same texts. */
const latest = new Map<string, Analysis>();
const REMEMBERED = { texts: 3, minLength: 20_000, maxLength: 1_000_000 };
/** While a patch is under way, more are kept: up to this many characters in all. */
const HELD_LENGTH = 8_000_000;
const held = { users: 0, length: 0, analyses: new Map<string, Analysis>() };

/** Runs work in which no text is to be parsed twice. */
export async function holdingAnalyses<T>(work: () => Promise<T>): Promise<T> {
  held.users++;
  try {
    return await work();
  } finally {
    if (--held.users === 0) {
      held.analyses.clear();
      held.length = 0;
    }
  }
}

export async function analyzeText(path: string, text: string, config: Config): Promise<Analysis> {
  const isLarge = text.length >= REMEMBERED.minLength;
  if (text.length > REMEMBERED.maxLength || (!isLarge && held.users === 0))
    return analyze(path, text, config);
  const key = JSON.stringify([path, sha256(text), config]);
  const analysis = held.analyses.get(key) ?? latest.get(key) ?? (await analyze(path, text, config));
  latest.delete(key);
  // A parser that ran out of time may do better next time.
  if (analysis.status !== "parsed") return analysis;
  if (isLarge) setLatest(latest, key, analysis, REMEMBERED.texts);
  if (held.users > 0 && !held.analyses.has(key) && held.length + text.length <= HELD_LENGTH) {
    held.analyses.set(key, analysis);
    held.length += text.length;
  }
  return analysis;
}

async function analyze(path: string, text: string, config: Config): Promise<Analysis> {
  const language = enabledLanguage(path, text, config);
  if (/\.min\.(?:[cm]?js|css)$/.test(path)) return { status: "skipped", reason: "minified" };
  const keys = findCredentials(path, text, config);
  if (keys.some(({ isWholeFile }) => isWholeFile)) return HOLDS_CREDENTIAL;
  if (!language) return unparsed(text, keys, whyUnparsed(path));
  // Lines end at a line feed everywhere in Pleat, so the first comment would swallow the whole file.
  if (!text.includes("\n") && /\r[^]/.test(text))
    return unparsed(text, keys, "its lines end in a lone carriage return; read as text");
  if (isMinified(text)) return { status: "skipped", reason: "minified" };

  // A parser that does not load is the installation's fault, and must not be remembered as this file's.
  await language.loadExtractor();
  let facts: FileFacts;
  try {
    facts = await extractFacts(language, text, path);
  } catch (error) {
    const isExpected = error instanceof PleatError || !mentionsDirective(text);
    return { status: "skipped", reason: isExpected ? messageOf(error) : "the parser failed" };
  }

  const [syntaxError] = facts.syntaxErrors;
  if (!syntaxError) return protect(text, facts, keys);
  if (keys.length > 0) return HOLDS_CREDENTIAL;
  const reason = `syntax error at line ${new LineMap(text).lineOf(syntaxError.start)}: ${syntaxError.message}`;
  return (
    withheld(text) ?? {
      status: "parsed",
      text,
      protections: wholeFreeze(text),
      facts: sign(text, facts),
      reason,
    }
  );
}

function sign(text: string, facts: FileFacts): SignedFacts {
  const symbols = facts.symbols.map((symbol) => {
    // The facts are this call's own, and copying each symbol would be slow.
    const signed = symbol as SymbolFact & { signature: string };
    signed.signature = signatureOf(text, facts, symbol, false);
    return signed;
  });
  return { ...facts, symbols };
}

function protect(raw: string, facts: FileFacts, keys: readonly Protection[]): Analysis {
  const protections = [...findProtections(raw, facts), ...keys];
  const masked = maskedSpans(protections);
  if (masked.length === 0) return { status: "parsed", text: raw, protections, facts: sign(raw, facts) };
  if (protections.some(({ kind, isWholeFile }) => kind === "restrict" && isWholeFile)) {
    return { status: "withheld", reason: "restricted by a directive" };
  }
  const text = applyMask(raw, masked);
  const kept = new Map(
    nameableSymbols(facts, masked).map((symbol) => {
      const isRestricted = masked.some((mask) => contains(mask, symbol.header));
      return [
        symbol,
        { ...symbol, signature: signatureOf(isRestricted ? raw : text, facts, symbol, isRestricted) },
      ];
    }),
  );
  const visibleText = [text, ...[...kept.values()].map(({ name, signature }) => `${name} ${signature}`)].join(
    "\n",
  );
  return { status: "parsed", text, protections, facts: maskFacts(facts, masked, kept, visibleText) };
}

function unparsed(raw: string, keys: readonly Protection[], reason: string | undefined): Analysis {
  const text = applyMask(raw, maskedSpans(keys));
  return withheld(raw) ?? { status: "text", text, protections: [...wholeFreeze(raw), ...keys], reason };
}

/** Without a sound syntax tree, nobody can say where the restricted part ends. */
function withheld(text: string): Analysis | undefined {
  if (!mentionsDirective(text) || !holdsDirectiveComment(text, "restrict")) return undefined;
  return { status: "withheld", reason: "restricted: it holds a directive and cannot be parsed" };
}

function wholeFreeze(text: string): Protection[] {
  const isFrozen = mentionsDirective(text) && holdsDirectiveComment(text, "freeze");
  return isFrozen ? [{ kind: "freeze", start: 0, end: text.length, isWholeFile: true }] : [];
}

function whyUnparsed(path: string): string | undefined {
  const language = languageOfPath(path);
  if (language) return `${language.id} is not among the config's languages; read as text`;
  return isProseOrData(path) ? undefined : `unsupported language (${extensionOf(path)}); read as text`;
}

/** Very long lines make up nearly all of it, and they hold statements rather than one table of data. */
function isMinified(text: string): boolean {
  if (text.length < 5000) return false;
  let packed = 0;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    if (end - start <= 4000) continue;
    const code = text.slice(start, Math.min(end, start + 50_000)).replace(/"(?:\\.|[^"\\])*(?:"|\\?$)/g, "");
    if (code.split(/[;}]/, 50).length === 50) packed += end - start;
  }
  return packed > text.length * 0.9;
}
