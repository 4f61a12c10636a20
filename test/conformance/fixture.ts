/** One valid file of a language. `fixtures/<language id>.ts` exports it as `fixture`. */
export interface Fixture {
  readonly path: string;
  /** What starts a comment that runs to the end of its line. */
  readonly lineComment: string;
  /** What ends that comment, in a language that has only such. */
  readonly commentEnd?: string;
  /** Ends with a newline, and holds a character outside the Basic Multilingual Plane before `subject`. */
  readonly source: string;
  /** The label of every symbol, in order: its qualified name, with `~1`, `~2`… where several share it. */
  readonly symbols: readonly string[];
  /** A function or method of several lines with a doc comment. Its body, and nothing else, holds `4242`. */
  readonly subject: string;
  /** Exactly what `expand` shows for it: with its attributes, and without the comment above it. */
  readonly subjectSource: string;
  /** A symbol that calls `subject`. */
  readonly caller: string;
  /** The language has no calls, so `caller` only refers to `subject`. */
  readonly isNeverCalled?: boolean;
  /** A second file, with a symbol that certainly calls `subject`. A language with module rules of its own needs one. */
  readonly other?: { readonly path: string; readonly source: string; readonly caller: string };
  /** No other file can import this one, whatever its module rules. */
  readonly standsAlone?: boolean;
  /** The files that its module rules read, such as `go.mod`. */
  readonly manifests?: Readonly<Record<string, string>>;
}
