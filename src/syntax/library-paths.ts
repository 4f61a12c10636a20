import { delimiter, isAbsolute } from "node:path";
import { directoryOf } from "../base/paths.ts";

export function withForwardSlashes(path: string): string {
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}

/** The absolute paths in one of the user's environment variables. */
export function foldersInVariable(name: string): string[] {
  return (process.env[name] ?? "").split(delimiter).filter(isAbsolute).map(withForwardSlashes);
}

/** An absolute folder and all that hold it, innermost first. The file system's root is "". */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let current = folder; current.includes("/");) folders.push((current = directoryOf(current)));
  return folders;
}

/** Every way to cut a dotted name in two, with the longest first part first. */
export function dottedSplits(name: string): { specifier: string; members: string[] }[] {
  const parts = name.split(".");
  return parts.map((_, cut) => ({
    specifier: parts.slice(0, parts.length - cut).join("."),
    members: parts.slice(parts.length - cut),
  }));
}
