// One row for each language server. Each is started so that it runs none of the project's code,
// uses no network and writes nothing in the project.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../base/installation.ts";

export interface Server {
  readonly name: string;
  /** By our ids. */
  readonly languages: readonly string[];
  /** The protocol's name for each extension's language; "" stands for the rest. */
  readonly languageIds: Readonly<Record<string, string>>;
  /** Its command line, or else why it cannot start. */
  command(surroundings: Surroundings): readonly string[] | string;
  environment?(surroundings: Surroundings): Readonly<Record<string, string>>;
  readonly needsLibraryPath?: boolean;
  /** It reads only the work tree and the library path, and heeds a file's new text before the next question. */
  readonly mayBeKept?: boolean;
  readonly initializationOptions?: object;
  /** By the section that it asks for. */
  readonly settings?: Readonly<Record<string, object>>;
  /** For one that answers too early: whether a notification says that the project is loaded. */
  isReady?(method: string, parameters: Record<string, unknown>): boolean;
  /**
   * For one that answers a call with the one signature that it chose, and not with all that the name means.
   * It is sent `mark` after each name that `called` matches at, so that it sees no call there.
   */
  readonly hideCalls?: { readonly called: RegExp; readonly mark: string };
  /** Where libraries lie inside a project. Any other file that is not indexed may be built from the project's own. */
  readonly libraryFolders?: RegExp;
  /**
   * For one that obeys files in the project, and could be made to run anything. It gets a copy that holds
   * only the sources, the files that match `manifests`, and those that `added` gives for the sources' roots.
   */
  readonly copy?: {
    readonly manifests?: RegExp;
    added?(sourceRoots: readonly string[]): Record<string, string>;
  };
}

export interface Surroundings {
  /** An empty folder that is removed afterwards. */
  readonly scratch: string;
  /** Where the project's installed libraries are. */
  readonly libraryPath: readonly string[];
  /** A program on the PATH, outside the project. */
  readonly find: (name: string) => string | undefined;
}

function onPath(name: string, flags: (scratch: string) => string[] = () => []): Server["command"] {
  return ({ find, scratch }) => {
    const program = find(name);
    return program ? [program, ...flags(scratch)] : "is not on the PATH";
  };
}

const NO_TYPE_ACQUISITION = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
};

const typescript: Server = {
  name: "TypeScript's language server",
  languages: ["typescript", "tsx", "javascript"],
  languageIds: {
    "": "javascript",
    ".jsx": "javascriptreact",
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "typescriptreact",
  },
  command() {
    const platform = `${process.platform}-${process.arch}`;
    try {
      const manifest = createRequire(builtFile("index.js")).resolve(
        `@typescript/typescript-${platform}/package.json`,
      );
      return [
        join(dirname(manifest), "lib", process.platform === "win32" ? "tsc.exe" : "tsc"),
        "--lsp",
        "--stdio",
      ];
    } catch {
      return `is not installed for ${platform}`;
    }
  },
  mayBeKept: true,
  // Type acquisition would run npm, and content mappers are the project's code. It loads no plugins.
  environment: ({ scratch }) => ({ PATH: scratch }),
  initializationOptions: {
    runExternalCode: false,
    disablePushDiagnostics: true,
    userPreferences: NO_TYPE_ACQUISITION,
  },
  settings: { "js/ts": NO_TYPE_ACQUISITION, typescript: NO_TYPE_ACQUISITION },
  hideCalls: { called: /(?<=\.\s*#?)[\p{ID_Continue}$]+(?=\()/uy, mark: "!" },
  libraryFolders: /(?:^|\/)node_modules\//,
};

const pyright: Server = {
  name: "pyright",
  languages: ["python"],
  languageIds: { "": "python" },
  // The launcher keeps it from starting any interpreter.
  command: () => [process.execPath, builtFile("assets/pyright/launcher.cjs"), "--stdio"],
  needsLibraryPath: true,
  mayBeKept: true,
  environment: ({ libraryPath }) => ({ PLEAT_PYTHON_PATH: JSON.stringify(libraryPath) }),
  libraryFolders: /(?:^|\/)(?:site|dist)-packages\//,
};

const gopls: Server = {
  name: "gopls",
  languages: ["go"],
  languageIds: { "": "go" },
  command: onPath("gopls"),
  // It runs `go list`, which could fetch modules and toolchains, run a C compiler, and ask git.
  environment: () => ({
    GOTOOLCHAIN: "local",
    GOPROXY: "off",
    GOVCS: "*:off",
    GOFLAGS: "-buildvcs=false",
    GOPACKAGESDRIVER: "off",
    CGO_ENABLED: "0",
    // Otherwise it leaves a telemetry process behind.
    GO_TELEMETRY_CHILD: "2",
  }),
  initializationOptions: { diagnosticsDelay: "1h", staticcheck: false },
  libraryFolders: /(?:^|\/)vendor\//,
};

const rustAnalyzer: Server = {
  name: "rust-analyzer",
  languages: ["rust"],
  languageIds: { "": "rust" },
  command: onPath("rust-analyzer"),
  // It would have rustup fetch the standard library's source.
  environment: ({ scratch }) => ({
    CARGO_NET_OFFLINE: "true",
    RUSTUP_AUTO_INSTALL: "0",
    RUSTUP_DIST_SERVER: pathToFileURL(scratch).href,
  }),
  initializationOptions: {
    cargo: { buildScripts: { enable: false }, noDeps: true, features: "all" },
    procMacro: { enable: false },
    cachePriming: { enable: false },
    checkOnSave: false,
  },
  isReady: (method, { quiescent }) => method === "experimental/serverStatus" && quiescent === true,
  copy: { manifests: /(?:^|\/)Cargo\.toml$/ },
};

const jdtls: Server = {
  name: "jdtls",
  languages: ["java"],
  languageIds: { "": "java" },
  command: onPath("jdtls", (scratch) => [
    "-data",
    join(scratch, "data"),
    "-configuration",
    join(scratch, "settings"),
  ]),
  initializationOptions: { settings: { java: { autobuild: { enabled: false } } } },
  isReady: (method, { type }) => method === "language/status" && type === "ServiceReady",
  copy: {
    added(sourceRoots) {
      const escaped = (path: string): string => path.replace(/[&<"]/g, (each) => `&#${each.charCodeAt(0)};`);
      const sources = sourceRoots.map((path) => {
        const prefix = path === "" ? "" : `${path}/`;
        const nested = sourceRoots.filter((other) => other !== path && other.startsWith(prefix));
        const excluded = nested.map((other) => `${other.slice(prefix.length)}/`).join("|");
        return `<classpathentry kind="src" path="${escaped(path)}" excluding="${escaped(excluded)}"/>`;
      });
      return {
        ".project":
          "<projectDescription><name>copy</name><natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>",
        ".classpath": `<classpath>${sources.join("")}<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/><classpathentry kind="output" path=".classes"/></classpath>`,
      };
    },
  },
};

const clangd: Server = {
  name: "clangd",
  languages: ["c", "cpp"],
  languageIds: { "": "cpp", ".c": "c" },
  // It runs the compilers of compile_commands.json only under --query-driver, which these flags could add.
  environment: () => ({ CLANGD_FLAGS: "" }),
  command: onPath("clangd", () => [
    "--enable-config=false",
    "--background-index=false",
    "--clang-tidy=false",
    "--pch-storage=memory",
  ]),
};

export const SERVERS: readonly Server[] = [typescript, pyright, gopls, rustAnalyzer, jdtls, clangd];
