// The syntax gate for JSON, YAML and TOML files, which have no outline.
import { extensionOf } from "../../base/paths.ts";
import { LineMap } from "../../base/positions.ts";
import type { SyntaxProblem } from "../../model/facts.ts";
import type { Edited } from "./syntax.ts";

type Parser = (text: string) => Promise<SyntaxProblem | undefined>;

/** The `.json` files whose readers take comments and trailing commas. */
const JSON_WITH_COMMENTS = [
  /(?:^|\/)(?:\.vscode|\.devcontainer|\.zed|tsconfigs?|typescript-config)\//,
  /(?:^|[/.])(?:[tj]sconfig|appsettings|api-extractor|devcontainer)(?:[.-][^/]*)?\.json$/,
  /(?:^|\/)\.(?:eslint|babel|oxlint|oxfmt|swc|mocha)rc[^/]*$/,
  /(?:^|\/)\.?(?:deno|turbo|nx|rush|tslint|typedoc|tsdoc|cspell|renovate|wrangler|pyrightconfig|language-configuration)\.json$/,
];
/** A template's tag outside quotes, as in a Helm chart. Such a file is YAML only once it is rendered. */
const TEMPLATE_TAG = /^[^"'#\n]*(?:(?<!\$)\{\{|\{%|<%)/m;
/** The parser takes seconds for more than this. */
const MAX_YAML_CHARACTERS = 2 ** 20;

/**
 * A result that does not parse is an `error`, unless the file did not parse `before` either. `written` is the
 * patches' own text. `unchecked` is what to tell the caller where the gate could not vouch for the result.
 */
export async function checkData(
  before: string,
  { path, raw }: Edited,
  written: string,
): Promise<{ error?: SyntaxProblem; unchecked?: string | undefined }> {
  // A notebook that is not in Python is patched as the JSON that it is.
  const parsers = /\.ipynb$/i.test(path) && raw.startsWith("{") ? [jsonError] : parsersOf(path);
  const isYaml = parsers.includes(yamlError);
  if (raw === before || parsers.length === 0) return {};
  if (isYaml && raw.length > MAX_YAML_CHARACTERS)
    return { unchecked: `${path} is too large to be checked as YAML.` };
  let error: SyntaxProblem | undefined;
  for (const parser of parsers) {
    error = await parser(raw);
    if (!error) return {};
    if (isYaml && TEMPLATE_TAG.test(written)) break;
    if (before.trim() === "" || !(await parser(before))) return { error };
  }
  if (isYaml && TEMPLATE_TAG.test(raw))
    return { unchecked: `${path} is a template, so it was not checked as YAML.` };
  return {
    unchecked: error && `${path} still has a syntax error at line ${new LineMap(raw).lineOf(error.start)}.`,
  };
}

/** Strictest first: a file is held to the first dialect that it was written in. */
function parsersOf(path: string): Parser[] {
  const extension = extensionOf(path).toLowerCase();
  if (extension === ".yaml" || extension === ".yml") return [yamlError];
  if (extension === ".toml") return [tomlError];
  if (extension === ".jsonc") return [jsoncError];
  if (extension !== ".json") return [];
  return JSON_WITH_COMMENTS.some((pattern) => pattern.test(path)) ? [jsoncError] : [jsonError, jsoncError];
}

async function jsonError(text: string): Promise<SyntaxProblem | undefined> {
  if (isJson(text)) return undefined;
  // The message of JSON.parse does not always say where.
  return (await firstJsonError(text, false)) ?? { start: 0, message: "invalid JSON" };
}

async function jsoncError(text: string): Promise<SyntaxProblem | undefined> {
  return isJson(text) ? undefined : firstJsonError(text, true);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

async function firstJsonError(text: string, isLenient: boolean): Promise<SyntaxProblem | undefined> {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const options = {
    disallowComments: !isLenient,
    allowTrailingComma: isLenient,
    allowEmptyContent: isLenient,
  };
  let first: SyntaxProblem | undefined;
  try {
    visit(
      text,
      {
        onError: (code, start) =>
          (first ??= { start, message: `invalid JSON (${printParseErrorCode(code)})` }),
      },
      options,
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    first ??= { start: 0, message: "invalid JSON (nested too deeply)" };
  }
  return first;
}

async function yamlError(text: string): Promise<SyntaxProblem | undefined> {
  const { parseAllDocuments } = await import("yaml");
  const documents = parseAllDocuments(text, { logLevel: "silent", prettyErrors: false });
  const [error] = documents.flatMap(({ errors }) => errors);
  return error && { start: error.pos[0], message: `invalid YAML (${error.message})` };
}

async function tomlError(text: string): Promise<SyntaxProblem | undefined> {
  const { TomlError, parse } = await import("smol-toml");
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { start: new LineMap(text).startOf(error.line), message: error.message.split("\n")[0] ?? "" };
  }
}
