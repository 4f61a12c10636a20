// pytest hands a fixture to each test, and each other fixture, that has a parameter of its name.
import { ancestorsOf, childPath, directoryOf, fileNameOf, isWithin } from "../base/paths.ts";
import type { Span } from "../base/positions.ts";
import { escapeRegExp } from "../base/text.ts";
import type { IndexedSymbol } from "../model/outline.ts";

export interface Fixture {
  readonly name: string;
  /** Every test in its reach gets it without asking. */
  readonly isAutomatic: boolean;
}

export const PLUGIN_LIST = "pytest_plugins";
const SHARED_FILE = "conftest.py";

/** The runner's own fixtures, which ask for none of the project's. */
export const BUILT_IN =
  /^(?:request|monkeypatch|recwarn|cache|pytestconfig|subtests|caplog|cap(?:sys|fd)(?:binary)?|tmp(?:_path|dir)(?:_factory)?)$/;
/** Ways to ask for a fixture that are not followed, by the word that each holds. */
export const UNFOLLOWED: Readonly<Record<string, RegExp>> = {
  getfixturevalue: /getfixturevalue\((?!["']\w+["']\))/,
  lazy_fixture: /lazy_fixture/,
  usefixtures: /^usefixtures\s*=|=\s*pytest\.mark\.usefixtures/m,
};

export function isFixtureLanguage({ language }: IndexedSymbol["file"]): boolean {
  return language.id === "python";
}

/** `text` is that of the symbol's file, and is asked for only where there is a decorator. */
export function fixtureOf(symbol: IndexedSymbol, text: () => string): Fixture | undefined {
  if (!symbol.decorators?.length || !isFixtureLanguage(symbol.file)) return undefined;
  const [, options] =
    /@(?:\w+\.)?fixture\b([^@]*)/.exec(text().slice(symbol.start, symbol.header.start)) ?? [];
  if (options === undefined) return undefined;
  const name = /\bname\s*=\s*["'](\w+)["']/.exec(options)?.[1] ?? symbol.name;
  return { name, isAutomatic: /\bautouse\s*=\s*True/.test(options) };
}

/** Where a test or a fixture has a parameter that takes the fixture of this name. */
export function parameterTaking(taker: IndexedSymbol, name: string, text: string): number | undefined {
  const parameter = taker.parameterLists?.[0]?.find((each) => each.name === name);
  if (!parameter || parameter.optional || /rest/i.test(parameter.passed)) return undefined;
  // A value that `parametrize` gives comes before a fixture.
  if (marksOn(taker).some((span) => parametrizing(name, text, span)?.isDirect)) return undefined;
  const from = taker.nameStart + taker.name.length;
  const header = text.slice(from, taker.header.end).replace(/#.*/g, (comment) => " ".repeat(comment.length));
  const found = new RegExp(`(?<=[(,]\\s*)${escapeRegExp(name)}(?=\\s*[:,)])`).exec(header);
  return found ? from + found.index : undefined;
}

/** Where a string asks for it on behalf of a test or a fixture. */
export function stringsAsking(taker: IndexedSymbol, name: string, text: string): number[] {
  const asking = new RegExp(
    `(?<=(?:usefixtures|getfixturevalue)\\([^()]*["'])${escapeRegExp(name)}(?=["'])`,
    "g",
  );
  const [marks, body] = [marksOn(taker), { start: taker.header.end, end: taker.end }];
  return [
    ...[...marks, body].flatMap(({ start, end }) =>
      [...text.slice(start, end).matchAll(asking)].map(({ index }) => start + index),
    ),
    ...marks.flatMap((span) => {
      const given = parametrizing(name, text, span);
      return given && !given.isDirect ? given.starts : [];
    }),
  ];
}

/** Its own decorators and its class's, and `pytestmark` beside either. */
function marksOn(taker: IndexedSymbol): Span[] {
  const type = taker.file.symbols[taker.parent];
  return [
    ...[taker, ...(type ? [type] : [])].map(({ start, header }) => ({ start, end: header.start })),
    ...taker.file.named("pytestmark").filter(({ parent }) => parent < 0 || parent === taker.parent),
  ];
}

function parametrizing(
  name: string,
  text: string,
  { start, end }: Span,
): { isDirect: boolean; starts: number[] } | undefined {
  const word = new RegExp(`(?<=["',] *)${escapeRegExp(name)}(?= *["',])`, "g");
  for (const mark of text
    .slice(start, end)
    .matchAll(/parametrize\(\s*("[^"]*"|'[^']*'|[[(][^\])]*)(?:(?!\n\s*@)[^])*/g)) {
    const own = [...(mark[1] ?? "").matchAll(word)].map(
      ({ index }) => mark[0].indexOf(mark[1] ?? "") + index,
    );
    if (own.length === 0) continue;
    const indirect = /\bindirect\s*=\s*(?:True|[[(][^\])]*)/.exec(mark[0]);
    const listed = [...(indirect?.[0].matchAll(word) ?? [])].map(
      ({ index }) => (indirect?.index ?? 0) + index,
    );
    const isDirect = listed.length === 0 && !indirect?.[0].endsWith("True");
    return { isDirect, starts: [...own, ...listed].map((at) => start + mark.index + at) };
  }
  return undefined;
}

/** The files whose top levels are searched for a fixture, nearest first. */
export function filesSearchedFrom(path: string): string[] {
  return [...new Set([path, ...ancestorsOf(path).map((folder) => childPath(folder, SHARED_FILE))])];
}

/** The modules that a file loads as plug-ins, whose fixtures all tests get. */
export function pluginsIn(text: string): string[] {
  const listed = /^pytest_plugins\b[^=\n]*=\s*([[(][^\])]*|.*)/m.exec(text)?.[1] ?? "";
  return listed.match(/(?<=["'])[\w.]+(?=["'])/g) ?? [];
}

/** Whether the tests of a file get the fixtures of another without importing them. */
export function isInReach(path: string, provider: string): boolean {
  return path === provider || (fileNameOf(provider) === SHARED_FILE && isWithin(directoryOf(provider), path));
}
