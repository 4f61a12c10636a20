const MARK = /@generated|generated\b(?:.*\n){0,3}.*\bdo not (?:edit|modify)/i;
const DERIVED_PATH =
  /(?:^|\/)(?:dist|vendor|third_party|_*generated_*|__snapshots__)\/|[.-]lock(?:\.\w+)?$|\.(?:sum|snap|map|svg|po)$/;

/** By the mark that generators leave at the top of a file. */
export function isGenerated(text: string): boolean {
  return MARK.test(text.slice(0, 1000));
}

/** Generated, built, locked or copied from elsewhere: rarely what anyone is looking for. */
export function isDerived(path: string, text: string): boolean {
  return DERIVED_PATH.test(path) || isGenerated(text);
}
