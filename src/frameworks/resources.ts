// The names of REST resources, by the regular rules of English alone.

export function singular(name: string): string {
  return name.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh|us)es$|(?<![su])s$/, "");
}

export function pluralOf(name: string): string {
  return /(?<![su])s$/.test(name)
    ? name
    : `${name.replace(/(?<![aeiou])y$/, "ie").replace(/(?<=s|x|ch|sh)$/, "e")}s`;
}
