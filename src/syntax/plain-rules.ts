import type { CheckRules, Libraries } from "../model/checks.ts";

const UNREAD = "it may come from a library, which Pleat does not read";

const NO_LIBRARIES: Libraries = {
  find: () => ({ found: "unknown", reason: UNREAD }),
  similarModules: () => [],
  modulesCalled: () => [],
  splitApiName: () => [],
  dependencies: () => [],
  globals: {
    areMerged: false,
    filesDeclaring: () => [],
    isGlobal: () => false,
    isPredeclared: () => false,
    names: () => [],
  },
};

/**
 * The rules for a compiled language whose libraries cannot be read. Only a member of one of the project's own
 * types can be missing, and only a call of its own functions can be wrong. A language states where it differs.
 */
export function plainRules(own: Partial<CheckRules> = {}): CheckRules {
  return {
    environmentOf: () => "",
    declaresDependencies: () => false,
    openLibraries: () => NO_LIBRARIES,
    isStaticallyTyped: () => true,
    excuse: ({ sought }) => (sought === "member" ? undefined : UNREAD),
    typeOfBuiltin: (name) => name,
    rootTypes: {},
    builtinsAreBare: false,
    textType: "",
    notIterable: new Set(),
    constructorNames: [],
    passesReceiverThroughType: false,
    bindsHiddenNames: false,
    frameSnippet: (code, hostText) => [
      { before: hostText === undefined ? "" : `${hostText}\n`, code, after: "\n" },
    ],
    ...own,
  };
}
