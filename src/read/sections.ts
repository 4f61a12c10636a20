// `README.md#Install` and `ci.yml#jobs.lint`: the lines of a heading or a key.
import { PleatError } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { lineEndAt, lineStartAt } from "../base/positions.ts";
import { suggest } from "../base/suggestions.ts";
import { listed } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import { DOCUMENTS } from "../languages/registry.ts";
import type { Section } from "../model/document.ts";
import { notFound } from "./paths.ts";

const MAX_LISTED = 8;

/** Undefined where the file is no document. */
export function sectionNamed(
  view: IndexView,
  path: string,
  name: string,
): { firstLine: number; lastLine: number } | undefined {
  const format = DOCUMENTS.find(({ extensions }) => extensions.includes(extensionOf(path).toLowerCase()));
  if (!format) return undefined;
  const { text, lines } = view.source(path);
  const sections = format.sectionsOf(text);
  const linesOf = ({ start, end }: Section): { firstLine: number; lastLine: number } => ({
    firstLine: lines.lineOf(start),
    lastLine: lines.lineOf(Math.max(start, end - 1)),
  });
  const rangeOf = (section: Section): string =>
    `${path}:${linesOf(section).firstLine}-${linesOf(section).lastLine}`;

  const found = matching(sections, name, format.parts === "headings");
  const [only] = found;
  if (!only) {
    const labels = sections.map(({ names }) =>
      format.parts === "headings" ? (names.at(-1) ?? "") : names.join("."),
    );
    const near = suggest(name, labels);
    const offered =
      near.length > 0
        ? near
        : labels.filter((_, at) => (sections[at]?.names.length ?? 0) <= 2).slice(0, MAX_LISTED);
    throw notFound(
      `${path}#${name}`,
      offered.map((label) => `${path}#${label}`),
    );
  }
  if (found.length > 1) {
    const choices = found.map((section) => `${rangeOf(section)} ${section.names.join(".")}`);
    throw new PleatError(
      "AMBIGUOUS_TARGET",
      `${path}#${name} names ${found.length} ${format.parts}. Choose one:\n${listed(choices, MAX_LISTED, "\n")}`,
      {
        candidates: found.slice(0, MAX_LISTED).map((section) => ({
          target: rangeOf(section),
          name: section.names.join("."),
          path,
          line: linesOf(section).firstLine,
        })),
      },
    );
  }
  // An edit of its lines would take its neighbours with it.
  const around =
    text.slice(lineStartAt(text, only.start), only.start) + text.slice(only.end, lineEndAt(text, only.end));
  if (!/^[\s-]*,?\s*(?:\/\/.*)?$/.test(around))
    throw new PleatError(
      "UNSUPPORTED",
      `${path}#${name} shares a line with its neighbours. Use ${rangeOf(only)}.`,
    );
  return linesOf(only);
}

/** Those whose whole path it is, or else whose path ends in it. A heading also goes by its anchor. */
function matching(sections: readonly Section[], name: string, areHeadings: boolean): Section[] {
  const anchor = (title: string): string =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .trim()
      .replaceAll(" ", "-");
  const given = areHeadings ? name : name.replace(/\[(\d+)\]/g, ".$1").replace(/^\.(?=\d)/, "");
  const tests: ((names: readonly string[]) => boolean)[] = [
    (names) => !areHeadings && names.join(".") === given,
    (names) => names.some((_, from) => names.slice(from).join(".") === given),
    (names) => areHeadings && anchor(given) !== "" && anchor(names.at(-1) ?? "") === anchor(given),
  ];
  for (const test of tests) {
    const found = sections.filter(({ names }) => test(names));
    if (found.length > 0) return found;
  }
  return [];
}
