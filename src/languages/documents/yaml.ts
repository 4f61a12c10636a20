// By indentation, which also reads templates that are YAML only once they are rendered.
import type { Section } from "../../model/document.ts";
import { Nesting, linesOf, withoutQuotes } from "./nesting.ts";

const ENTRY =
  /^(\s*(?:-(?:\s+|$))*)(?:("[^"]*"|'[^']*'|[^\s#"'{[|>][^#]*?)[ \t]*:(?:\s+|$))?(?:[&!]\S*\s*)*(.*)/;

export function yamlKeys(text: string): Section[] {
  const nesting = new Nesting();
  // Once a value has begun, the lines that are indented beyond its key are part of it.
  let valueColumn = Infinity;
  for (const line of linesOf(text)) {
    const indent = line.text.search(/\S/);
    if (indent <= valueColumn || valueColumn === Infinity) {
      if (line.text[indent] === "#") continue;
      if (/^(?:---|\.\.\.)(?:\s|$)/.test(line.text)) nesting.endFrom(0);
      const [, lead = "", key, value = ""] = ENTRY.exec(line.text) ?? [];
      // A list may be indented as far as the key that holds it.
      for (const { index } of lead.matchAll(/-/g)) nesting.begin(index + 0.5, line.start + index);
      if (key !== undefined) nesting.begin(lead.length, line.start + lead.length, withoutQuotes(key));
      const column = key === undefined ? lead.lastIndexOf("-") : lead.length;
      valueColumn = column >= 0 && /^[^#]/.test(value) ? column : Infinity;
    }
    nesting.extendTo(line.end);
  }
  return nesting.sections;
}
