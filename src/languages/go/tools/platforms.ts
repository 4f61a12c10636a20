// The go command builds for one platform and passes over the files of all others without a word.
import { fileNameOf } from "../../../base/paths.ts";
import { wordSet } from "../../../base/text.ts";

export interface Target {
  readonly system: string;
  readonly architecture: string;
  readonly tags: readonly string[];
}

const UNIX = wordSet("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris");
const SYSTEMS = new Set([...UNIX, ...wordSet("js nacl plan9 wasip1 windows zos")]);
const ARCHITECTURES = wordSet(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le
  mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm`);
const USUAL_ARCHITECTURE: Readonly<Record<string, string>> = {
  js: "wasm",
  wasip1: "wasm",
  aix: "ppc64",
  android: "arm64",
  ios: "arm64",
};
const GO_NAMES: Readonly<Record<string, string>> = {
  win32: "windows",
  sunos: "solaris",
  x64: "amd64",
  ia32: "386",
};
const SET_BY_GO = /^(?:unix|cgo|gc|gccgo|go1\.\d+)$/;

export function hostTarget(env: NodeJS.ProcessEnv): Target {
  return {
    system: env.GOOS || (GO_NAMES[process.platform] ?? process.platform),
    architecture: env.GOARCH || (GO_NAMES[process.arch] ?? process.arch),
    tags: [],
  };
}

/** The target nearest to the host that takes this file. Undefined where we know of none. */
export function targetFor(path: string, text: string, host: Target): Target | undefined {
  const suffixes = fileNameOf(path)
    .replace(/(?:_test)?\.go$/, "")
    .split("_")
    .slice(1);
  const architecture = ARCHITECTURES.has(suffixes.at(-1) ?? "") ? suffixes.pop() : undefined;
  const system = SYSTEMS.has(suffixes.at(-1) ?? "") ? suffixes.pop() : undefined;
  const line = /^\/\/go:build (.*)/m.exec(text.split(/^package\s/m)[0] ?? "")?.[1];
  const tokens = line?.match(/[\w.]+|&&|\|\||[!()]/g) ?? [];
  const words = tokens.filter((token) => /\w/.test(token));
  // Programs under `ignore` are no part of their folder's package.
  const tags = words.filter(
    (word) => !SYSTEMS.has(word) && !ARCHITECTURES.has(word) && !SET_BY_GO.test(word) && word !== "ignore",
  );
  const systems = system
    ? [system]
    : [host.system, ...words.filter((word) => SYSTEMS.has(word)), "linux", "darwin", "windows"];
  const candidates = [[], ...tags.map((tag) => [tag]), tags].flatMap((chosen) =>
    systems.flatMap((each) => {
      const usual = each === host.system ? host.architecture : (USUAL_ARCHITECTURE[each] ?? "amd64");
      const others = [usual, ...words.filter((word) => ARCHITECTURES.has(word)), "amd64", "arm64"];
      return (architecture ? [architecture] : others).map((processor): Target => ({
        system: each,
        architecture: processor,
        tags: chosen,
      }));
    }),
  );
  return candidates.find(
    (target) => tokens.length === 0 || holds([...tokens], (word) => has(target, host, word)),
  );
}

export function labelOf({ system, architecture, tags }: Target): string {
  return `${system}/${architecture}${tags.length > 0 ? ` -tags ${tags.join(",")}` : ""}`;
}

function has(target: Target, host: Target, word: string): boolean {
  if (word === "unix") return UNIX.has(target.system);
  if (word === "cgo") return target.system === host.system && target.architecture === host.architecture;
  return (
    /^(?:gc|go1\.\d+)$/.test(word) || [target.system, target.architecture, ...target.tags].includes(word)
  );
}

/** Evaluates a constraint, and uses up its tokens. */
function holds(tokens: string[], isSet: (word: string) => boolean): boolean {
  const series = (operator: string, operand: () => boolean): boolean[] => {
    const values = [operand()];
    while (tokens[0] === operator && tokens.shift()) values.push(operand());
    return values;
  };
  const atom = (): boolean => {
    const token = tokens.shift() ?? "";
    if (token === "!") return !atom();
    if (token !== "(") return isSet(token);
    const value = holds(tokens, isSet);
    tokens.shift();
    return value;
  };
  return series("||", () => series("&&", atom).every(Boolean)).some(Boolean);
}
