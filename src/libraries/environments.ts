import { getOrCreate } from "../base/collections.ts";
import type { FileOutline } from "../index/outline.ts";
import type { IndexView } from "../index/view.ts";
import type { Language } from "../model/language.ts";
import { type FileDetails, detailsOf } from "./details/files.ts";
import { DetailedResolver } from "./details/resolver.ts";
import { GuardedDisk } from "./disk.ts";
import { LibraryOutlines } from "./outlines.ts";
import { ProjectState } from "./project-state.ts";
import { LibraryResolver } from "./resolver.ts";

/** Lends the disk for one call, and then saves what was read from it. */
export async function withLibraryDisk<T>(
  view: IndexView,
  work: (disk: GuardedDisk) => Promise<T>,
): Promise<T> {
  const disk = new GuardedDisk(view.root, view.config);
  try {
    return await work(disk);
  } finally {
    disk.close();
  }
}

/** For a call that asks about the project as it is. */
export function withEnvironments<T>(
  view: IndexView,
  work: (environments: Environments) => Promise<T>,
): Promise<T> {
  return withLibraryDisk(view, async (disk) => work(new Environments(await ProjectState.of(view, disk))));
}

/** One resolver for each language and each part of the project that has libraries of its own. */
export class Environments {
  readonly state: ProjectState;
  readonly #withDetails: boolean;
  readonly #resolvers = new Map<string, LibraryResolver>();
  readonly #details = new Map<FileOutline, FileDetails | false>();

  /** Without details, none of the project's files is parsed again, and less is known of its types. */
  constructor(state: ProjectState, { withDetails } = { withDetails: true }) {
    this.state = state;
    this.#withDetails = withDetails;
  }

  /** Undefined for a language that has no rules for checking. The path need not exist. */
  async resolverFor(language: Language, path: string): Promise<LibraryResolver | undefined> {
    const { state } = this;
    const rules = await language.loadCheckRules?.();
    if (!rules) return undefined;
    const extractor = await language.loadExtractor();
    const extractInDetail = await rules.loadDetailedExtractor?.();
    const folder = rules.environmentOf(path, state);
    return getOrCreate(this.#resolvers, `${language.family} ${folder}`, () => {
      const libraries = rules.openLibraries(folder, state);
      return new (extractInDetail ? DetailedResolver : LibraryResolver)({
        language,
        rules,
        libraries,
        outlines: new LibraryOutlines(
          state.disk,
          libraries,
          extractInDetail ?? extractor.extract.bind(extractor),
        ),
        host: state.host,
        root: state.disk.root,
        detailsOf: (file) =>
          getOrCreate(
            this.#details,
            file,
            () =>
              (extractInDetail &&
                this.#withDetails &&
                rules.isStaticallyTyped(file.path) &&
                detailsOf(state, file, extractInDetail)) ??
              false,
          ) || undefined,
        symbolsNamed: (name) => state.symbolsNamed(name),
      });
    });
  }

  /** Every environment that the project's files of a family have; the root's, if there are none. */
  async resolversOf(language: Language): Promise<LibraryResolver[]> {
    const { state } = this;
    const rules = await language.loadCheckRules?.();
    const own = state.files.all.filter(({ scope }) => scope?.startsWith(`${language.family}:`));
    const samples = new Map(own.map(({ path }) => [rules?.environmentOf(path, state), path]));
    const paths = [...samples].sort(([a = ""], [b = ""]) => a.length - b.length).map(([, path]) => path);
    const resolvers: LibraryResolver[] = [];
    for (const path of paths.length > 0 ? paths : ["file"])
      resolvers.push(...[(await this.resolverFor(language, path)) ?? []].flat());
    return resolvers;
  }
}
