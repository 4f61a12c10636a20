import { describedLanguage } from "../../syntax/walker/language.ts";

export const graphql = describedLanguage({
  id: "graphql",
  extensions: [".graphql", ".gql", ".graphqls"],
  isNamedFromAnywhere: true,
  indentUnit: "  ",
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
