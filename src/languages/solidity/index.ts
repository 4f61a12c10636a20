import { describedLanguage } from "../../syntax/walker/language.ts";

export const solidity = describedLanguage({
  id: "solidity",
  extensions: [".sol"],
  testFiles: /(?:^|\/)test\/|\.t\.sol$/,
  load: () => import("./description.ts"),
});
