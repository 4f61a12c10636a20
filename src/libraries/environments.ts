import { BoundedCache, getOrCreate, uniqueBy } from "../base/collections.ts";
import { environmentKey } from "../base/environment.ts";
import type { FileTable } from "../index/file-table.ts";
import type { IndexView } from "../index/view.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { Language } from "../model/language.ts";
import type { Surroundings } from "../semantics/host.ts";
import { type DeepResolver, Resolver } from "../semantics/resolver.ts";
import { plainRules } from "../syntax/plain-rules.ts";
import { GuardedDisk } from "./disk.ts";
import { LibraryOutlines, withStubs } from "./outlines.ts";
import { ProjectState } from "./project-state.ts";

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

/** A view only grows, so it is not kept for ever. */
const MAX_RESUMPTIONS = 200;

const keptViews = new WeakMap<
  FileTable,
  { view: IndexView; disk: GuardedDisk; settings: string; uses: number }
>();

/**
 * `withLibraries`, for a call that only reads. It gets the last such call's view, with all that was resolved
 * in it, if the index, the settings and each library file that it looked at are the same.
 */
export async function withKeptLibraries(view: IndexView): Promise<IndexView> {
  const settings = JSON.stringify(view.config) + environmentKey();
  const kept = keptViews.get(view.files);
  if (kept?.settings === settings && ++kept.uses <= MAX_RESUMPTIONS && kept.disk.isCurrent())
    return kept.view.resume();
  const disk = new GuardedDisk(view.root, view.config);
  keptViews.set(view.files, { view: await withLibraries(view, disk), disk, settings, uses: 0 });
  return view;
}

/** Lets the view's queries read libraries. */
export async function withLibraries(
  view: IndexView,
  disk = new GuardedDisk(view.root, view.config),
): Promise<IndexView> {
  const environments = new Environments(await ProjectState.of(view, disk));
  const present = new Set(view.files.all.map(({ language }) => language));
  const languages = uniqueBy(
    LANGUAGES.filter(
      (each) => present.has(each.id) && (!each.hasUnreadLibraries || each.loadStubs !== undefined),
    ),
    ({ family }) => family,
  );
  const providers = new Map<string, Provider | undefined>();
  for (const language of languages) providers.set(language.family, await environments.providerFor(language));
  view.useLibraries(
    ({ language, path }) => providers.get(language.family)?.(path),
    () => disk.close(),
  );
  return view;
}

/** The libraries that the file at a path sees. The path need not exist. */
type Provider = (path: string) => Surroundings;

/** Each keeps all that it has worked out, and a monorepo may have hundreds of packages. */
const MAX_RESOLVERS = 12;

/** One resolver for each language and each part of the project that has libraries of its own. */
export class Environments {
  readonly state: ProjectState;
  readonly #providers = new Map<string, Promise<Provider>>();
  readonly #resolvers = new BoundedCache<Surroundings, DeepResolver>(MAX_RESOLVERS, () => 1);

  constructor(state: ProjectState) {
    this.state = state;
  }

  /** Undefined for a language that has no rules for checking. */
  async resolverFor(language: Language, path: string): Promise<DeepResolver | undefined> {
    const around = language.loadCheckRules && (await this.providerFor(language))?.(path);
    return around && this.#resolvers.get(around, () => new Resolver(this.state.host, around));
  }

  /** Undefined for a language that has neither libraries to read nor stubs. */
  async providerFor(language: Language): Promise<Provider | undefined> {
    if (!language.loadCheckRules && !language.loadStubs) return undefined;
    return getOrCreate(this.#providers, language.family, async () => {
      const { state } = this;
      const rules = (await language.loadCheckRules?.()) ?? plainRules();
      const [extractor, stubs] = [await language.loadExtractor(), await language.loadStubs?.()];
      const [byPath, byFolder] = [new Map<string, Surroundings>(), new Map<string, Surroundings>()];
      const open = (folder: string): Surroundings => {
        const libraries = rules.openLibraries(folder, state);
        const outlines = new LibraryOutlines(state.disk, libraries, extractor);
        const around: Surroundings = {
          language,
          rules,
          libraries,
          stubs: [],
          root: state.disk.root,
          outline: (path) => outlines.get(path),
          symbolsNamed: (name) => state.symbolsNamed(name),
        };
        return stubs ? withStubs(around, stubs, extractor) : around;
      };
      return (path: string) =>
        getOrCreate(byPath, path, () => {
          const folder = rules.environmentOf(path, state);
          return getOrCreate(byFolder, folder, () => open(folder));
        });
    });
  }

  /** Every environment that the project's files of a family have; the root's, if there are none. */
  async resolversOf(language: Language): Promise<DeepResolver[]> {
    const { state } = this;
    const rules = await language.loadCheckRules?.();
    const own = state.files.all.filter(({ scope }) => scope?.startsWith(`${language.family}:`));
    const samples = new Map(own.map(({ path }) => [rules?.environmentOf(path, state), path]));
    const paths = [...samples].sort(([a = ""], [b = ""]) => a.length - b.length).map(([, path]) => path);
    const resolvers: DeepResolver[] = [];
    for (const path of paths.length > 0 ? paths : ["file"])
      resolvers.push(...[(await this.resolverFor(language, path)) ?? []].flat());
    return resolvers;
  }
}
