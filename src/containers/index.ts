// Files that hold another language. Each takes its rules from that language, and adds a reader.
import type { Language } from "../model/language.ts";
import { unpackNotebook } from "./cells.ts";
import type { Reader } from "./embedding.ts";

/** Files that a script can import, as the default export that they are. */
export const COMPONENT_FILE = /\.(?:vue|svelte|astro)$/i;

export function markupLanguages(scripts: Language): Language[] {
  return [
    container(scripts, "vue", [".vue"], async () => (await import("./vue.ts")).readVue),
    container(scripts, "svelte", [".svelte"], async () => (await import("./svelte.ts")).readSvelte),
    container(scripts, "astro", [".astro"], async () => (await import("./astro.ts")).readAstro),
    container(scripts, "html", [".html", ".htm"], async () => (await import("./html.ts")).readHtml),
  ];
}

export function notebookLanguage(cells: Language): Language {
  const load = async (): Promise<Reader> => (await import("./notebook.ts")).readNotebook;
  return {
    ...container(cells, "jupyter", [".ipynb"], load),
    declaredEncoding: undefined,
    unpack: unpackNotebook,
  };
}

function container(held: Language, id: string, extensions: string[], load: () => Promise<Reader>): Language {
  const loadEditor = held.loadEditor?.bind(held);
  const loadNaming = held.loadNaming?.bind(held);
  return {
    ...held,
    id,
    extensions,
    grammar: held.grammar ?? held.id,
    async loadHeldCode() {
      const read = await load();
      return (text) => read(text).inPlace;
    },
    loadExtractor: async () =>
      (await import("./embedding.ts")).embeddedExtractor(
        await load(),
        await held.loadExtractor(),
        extensions,
      ),
    loadNaming:
      loadNaming &&
      (async () => (await import("./embedding.ts")).embeddedNaming(await load(), await loadNaming())),
    loadEditor:
      loadEditor &&
      (async () => (await import("./embedding.ts")).embeddedEditor(await load(), await loadEditor())),
  };
}
