import type { Description } from "../../syntax/walker/description.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { bindLoadedSubmodules } from "./imports.ts";
import { applyExportedNames } from "./listed-names.ts";
import { SourceFile } from "./source-file.ts";
import { STATEMENTS } from "./statements.ts";
import { parsePython } from "./syntax/parse.ts";

/** Python's scopes follow the flow of its statements, so its rules keep them in frames of their own. */
export const description: Description<SourceFile> = {
  grammar: "python",
  parse: (parse, text) => ({ ...parsePython(text, parse), parse }),
  state: SourceFile,
  // The grammar takes `*a.b()` for `(*a).b()`, so a star must pass its operand on.
  wrappers: { "list_splat parenthesized_expression type": {}, await: { gives: "awaited" } },
  keywordArguments: { keyword_argument: { name: "name", value: "value" } },
  contextual: "lambda",
  rules: Object.fromEntries(
    Object.entries({ ...STATEMENTS, ...EXPRESSIONS }).map(([types, rule]) => [
      types,
      (file, node, use) => rule(node, file.frame, use),
    ]),
  ),
  begin: (file, root) => file.takeDocstring(root),
  end({ frame }) {
    bindLoadedSubmodules(frame);
    applyExportedNames(frame);
    frame.close();
  },
};
