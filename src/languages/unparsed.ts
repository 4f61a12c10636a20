// What we know of files in no language of ours: whether they can hold code, and where.
import { extensionOf } from "../base/paths.ts";
import type { Span } from "../base/positions.ts";

/** Any other extension is taken for a language, since wrongly calling a name unused is the worse mistake. */
const PROSE_AND_DATA =
  /^$|^\.(?:md[xc]?|markdown|rst|txt|adoc|json[5cl]?|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|less|svg|[ct]sv|lock|mod|sum|work|pot?|in|map|snap|golden|txtar|log|properties|typed|patch|diff)$/i;

const TEMPLATE = /^\.(?:html?|xml|mdx)$/i;

const CODE_IN_TEMPLATE = new RegExp(
  [
    String.raw`\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\}|<%[^]{0,2000}?%>`,
    String.raw`[$#*@=]\{[^}]{0,2000}\}`,
    String.raw`<script\b[^]*?(?:</script>|(?![^]))`,
    // Handlers, bindings and directives, but not `class` or `href`.
    String.raw`(?<=\s(?:on\w+|(?:ng|x|v|hx)-[\w-]+|[\w-]{0,40}[[(*@:][^\s=<>]{1,80}))=(?:"[^"]*"|'[^']*')`,
    String.raw`^[ \t]*(?:@\w+|import|export)\b.*`,
    String.raw`(?<=<)[A-Z][\w.]*`,
  ].join("|"),
  "gm",
);

export function isProseOrData(path: string): boolean {
  return PROSE_AND_DATA.test(extensionOf(path));
}

/** Settings can name code, as an entry point does. */
export function isSettings(path: string): boolean {
  return /^\.(?:json[5c]?|ya?ml|toml|ini|cfg|conf|xml|properties|in)$/i.test(extensionOf(path));
}

export function isLockFile(path: string): boolean {
  return /[.-]lock(?:\.\w+|file|b)?$|shrinkwrap\.json$|\.(?:sum|resolved)$/.test(path);
}

/** Markup in which some framework may evaluate expressions. */
export function isTemplate(path: string): boolean {
  return TEMPLATE.test(extensionOf(path));
}

/** The rest of a template is prose, whose words would pass for uses of common names. */
export function codeInTemplate(text: string): Span[] {
  return [...text.matchAll(CODE_IN_TEMPLATE)].map(({ index, 0: code }) => ({
    start: index,
    end: index + code.length,
  }));
}
