// A project's tests, and the commands that run a part of them.
import { getOrCreate, groupBy } from "../base/collections.ts";
import { fileNameOf } from "../base/paths.ts";
import { isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { LANGUAGES, languageOfPath } from "../languages/registry.ts";
import type { TestCommand, TestRules } from "../model/testing.ts";

export class Suite {
  readonly #view: IndexView;
  readonly #rules: ReadonlyMap<string | undefined, TestRules>;
  readonly #verdicts = new Map<string, boolean>();
  #files: string[] | undefined;

  static async of(view: IndexView): Promise<Suite> {
    const present = new Set(view.files.all.map(({ language }) => language));
    const families = new Set(LANGUAGES.filter(({ id }) => present.has(id)).map(({ family }) => family));
    const rules = new Map<string, TestRules>();
    for (const language of LANGUAGES)
      if (families.has(language.family) && language.loadTestRules)
        rules.set(language.family, await language.loadTestRules());
    return new Suite(view, rules);
  }

  private constructor(view: IndexView, rules: ReadonlyMap<string, TestRules>) {
    this.#view = view;
    this.#rules = rules;
  }

  rulesFor(path: string): TestRules | undefined {
    return this.#rules.get(languageOfPath(path)?.family);
  }

  /** Whether tests would use a file by its symbols. A schema, a script or a stylesheet is used by its path. */
  covers(path: string): boolean {
    const family = languageOfPath(path)?.family;
    if (family === undefined) return false;
    return this.#rules.has(family) || this.files.some((test) => languageOfPath(test)?.family === family);
  }

  holdsTests(path: string): boolean {
    const declaresTests = (): boolean =>
      this.#view.outline(path)?.symbols.some(({ kind }) => kind === "test") ?? false;
    return getOrCreate(
      this.#verdicts,
      path,
      () => this.rulesFor(path)?.holdsTests(path, declaresTests) ?? declaresTests(),
    );
  }

  /** Every file of tests. */
  get files(): readonly string[] {
    if (this.#files) return this.#files;
    const mayHold = new Set(this.#view.filesThatMayHold("test"));
    return (this.#files = this.#view.files.all.flatMap((file) => {
      const { path, status } = file;
      const language = languageOfPath(path);
      const isLikely =
        language?.isTestFile(path) === true ||
        (this.rulesFor(path)?.hasInlineTests === true && mayHold.has(file));
      return isLikely && (status !== "parsed" || file.bytes > 0) && this.holdsTests(path) ? path : [];
    }));
  }

  /** The families of the languages whose tests a file configures. */
  configuredBy(path: string): string[] {
    return [...this.#rules].flatMap(([family, rules]) =>
      family && rules.isSettings(fileNameOf(path)) ? family : [],
    );
  }

  /** `uncovered` are the files for which we know no runner. */
  commandsFor(selected: readonly string[]): { commands: TestCommand[]; uncovered: string[] } {
    const view = this.#view;
    const project = {
      root: view.root,
      files: new Set(view.files.all.map(({ path }) => path)),
      textOf(path: string): string {
        const file = view.files.get(path);
        return file && isReadable(file) ? view.textToScan(file).text : "";
      },
    };
    const planned = [...groupBy(selected, (path) => this.rulesFor(path))].map(([rules, paths]) => ({
      paths,
      commands: rules?.commands(project, paths) ?? [],
    }));
    return {
      commands: planned.flatMap(({ commands }) => commands),
      uncovered: planned.flatMap(({ paths, commands }) => (commands.length === 0 ? paths : [])),
    };
  }
}

/** For a POSIX shell in the project's root, which Git Bash is too. */
export function commandLine({
  directory,
  env = {},
  argv,
}: Pick<TestCommand, "directory" | "env" | "argv">): string {
  const settings = Object.entries(env).map(([name, value = ""]) => `${name}=${quoted(value)}`);
  const line = [...settings, ...argv.map(quoted)].join(" ");
  return directory === "" ? line : `(cd ${quoted(directory.replace(/^-/, "./-"))} && ${line})`;
}

function quoted(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
