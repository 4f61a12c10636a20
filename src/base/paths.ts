// A project path is relative to the root and uses forward slashes. The root itself is "".

export function directoryOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The last extension, with its dot; "" where there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

/** Joins and resolves `.` and `..`. Returns undefined for a path that climbs out of the root. */
export function joinPath(...parts: string[]): string | undefined {
  const segments: string[] = [];
  for (const segment of parts.join("/").split("/")) {
    if (segment === "..") {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

export function childPath(directory: string, name: string): string {
  return directory === "" ? name : `${directory}/${name}`;
}

/** The directories that hold `path`, innermost first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let current = path; current !== "";) ancestors.push((current = directoryOf(current)));
  return ancestors;
}

export function isWithin(directory: string, path: string): boolean {
  return directory === "" || path === directory || path.startsWith(`${directory}/`);
}

/** Orders by code unit, so that no locale changes a result. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
