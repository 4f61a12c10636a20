import type { Doubted } from "../../../model/checks.ts";

/** The codes by which mypy, pyright, ty, flake8 and pylint name each kind of fault. */
const CODES: Record<Doubted, RegExp> = {
  name: /^(?:name-defined|used-before-def|report(?:Undefined|Unbound)Variable|unresolved-reference|F(?:82?\d?|405)?|undefined-variable|E0602)$/,
  member:
    /^(?:attr-defined|union-attr|report(?:AttributeAccessIssue|GeneralTypeIssues|FunctionMemberAccess)|unresolved-attribute|(?:c-extension-)?no-member|E1101)$/,
  export:
    /^(?:attr-defined|report(?:AttributeAccessIssue|GeneralTypeIssues)|unresolved-import|no-name-in-module|E0611)$/,
  module: /^(?:import|import-not-found|reportMissingImports|unresolved-import|import-error|E0401)$/,
  call: /^(?:call-arg|call-overload|operator|misc|report(?:CallIssue|GeneralTypeIssues)|(?:unknown|missing)-argument|too-many-(?:positional-arguments|function-args)|no-value-for-parameter|unexpected-keyword-arg|missing-kwoa|not-(?:callable|an-iterable)|E11[023]\d)$/,
};
const TYPE_CHECKER = /#\s*(?:type|pyright|ty):\s*ignore(?:\[([^\]]*)\])?/g;
const LINTER = /#\s*(?:noqa\b(?::([\w ,]*))?|pylint:\s*disable\s*=([\w ,-]*))/gi;

/** A comment that lists codes passes over those faults alone. */
export function isSuppressed(doubted: Doubted, line: string): boolean {
  const covers = (codes: string): boolean =>
    codes.split(/[ ,]+/).some((code) => code === "all" || CODES[doubted].test(code));
  return (
    [...line.matchAll(TYPE_CHECKER)].some(([, codes]) => codes === undefined || covers(codes)) ||
    // A bare `noqa` on an import says that it is unused, and not that it may fail.
    [...line.matchAll(LINTER)].some(([, ofFlake8, codes = ofFlake8]) =>
      codes === undefined ? doubted !== "module" : covers(codes),
    )
  );
}
