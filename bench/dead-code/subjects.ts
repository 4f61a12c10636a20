// Released projects whose packages hold their tests, as a symbol that only a test uses is not dead.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cached, corpus, debianPackage, run } from "../support/corpora.ts";

export interface Subject {
  readonly name: string;
  readonly language: "Python" | "JavaScript, TypeScript" | "Go";
  readonly fill: (folder: string) => void;
}

/** Without its built copies, which name every symbol again. */
function ofNpm(spec: string, built: string[] = []): Subject {
  const fill = (folder: string) => {
    const archive = run("npm", ["pack", "--silent", spec], folder).trim();
    run("tar", ["-xzf", archive, "--strip-components=1"], folder);
    for (const entry of [archive, ...built]) rmSync(join(folder, entry), { recursive: true });
  };
  return {
    name: spec.replace(/^@|@[^@]*$/g, "").replace("/", "-"),
    language: "JavaScript, TypeScript",
    fill,
  };
}

function ofDebian(name: string, language: Subject["language"], debian: string, inside: string): Subject {
  const fill = (folder: string) =>
    cpSync(join(debianPackage(debian), inside), folder, {
      recursive: true,
      verbatimSymlinks: true,
      // A script beside the packages would pass a library off as an application.
      filter: (path) => !/dist-packages\/\w+\.py$/.test(path),
    });
  return { name, language, fill };
}

const ofPython = (name: string) =>
  ofDebian(name, "Python", `python3-${name}`, "usr/lib/python3/dist-packages");
const ofGo = (name: string, debian: string, path: string) =>
  ofDebian(name, "Go", `golang-${debian}-dev`, `usr/share/gocode/src/${path}`);

export const SUBJECTS: readonly Subject[] = [
  ...["twisted", "sympy", "tornado", "ipython", "nltk", "passlib", "dulwich", "mpmath"].map(ofPython),
  ofNpm("@reduxjs/toolkit@2.5.0", ["dist"]),
  ofNpm("maplibre-gl@4.7.1", ["dist"]),
  ofNpm("zod@3.25.76", ["v3", "v4", "v4-mini"]),
  // Its package holds no tests, so its labels take those of its repository into account.
  {
    name: "effect",
    language: "JavaScript, TypeScript",
    fill: (folder) => cpSync(corpus("effect"), folder, { recursive: true }),
  },
  ofNpm("fastify@5.2.0"),
  ofNpm("ssh2@1.16.0"),
  ofGo("docker", "github-docker-docker", "github.com/docker/docker"),
  ofGo("gopacket", "github-google-gopacket", "github.com/google/gopacket"),
  ofGo("miekg-dns", "github-miekg-dns", "github.com/miekg/dns"),
  ofGo("go-git", "github-go-git-go-git", "github.com/go-git/go-git"),
  ofGo("goleveldb", "github-syndtr-goleveldb", "github.com/syndtr/goleveldb"),
  ofGo("otto", "github-robertkrimen-otto", "github.com/robertkrimen/otto"),
  ofGo("mgo", "gopkg-mgo.v2", "gopkg.in/mgo.v2"),
  ofGo("gocql", "github-gocql-gocql", "github.com/gocql/gocql"),
  ofGo("gopher-lua", "github-yuin-gopher-lua", "github.com/yuin/gopher-lua"),
];

/** A folder that may be indexed. */
export function folderOf({ name, fill }: Subject): string {
  return cached(`dead-code-${name}`, fill);
}
