/** Each cue that a query holds counts for its tool. A tie goes to the earlier row. */
const CUES: readonly (readonly [tool: string, ...cues: RegExp[]])[] = [
  ["find_dead_code", /\bdead\b|\bunused\b|\borphan|\bunreachable\b|never (?:used|called)/, /dead[- ]code/],
  ["find_similar_code", /\bsimilar|\bduplicat|\bclones?\b|copy[- ]?past/],
  [
    "explore_call_graph",
    /\bcallers?\b|\bcallees?\b|call[- ]?graph|\b(?:who|what|which \w+) calls\b|\bcalled by\b|\bdoes \S+ call\b/,
  ],
  ["get_project_stats", /\bstat(?:s|istics?)\b/, /\bhow many\b/],
  ["load_project_deps", /\bdependenc|\bdeps\b|\brequirements\b|\bpyproject\b/],
  ["load_package_apis", /\bload\b.*\b(?:package|library|apis?)\b/],
  ["validate_types", /\btypes?\b|\bargument count|\biterat\w+ over\b/, /\btype[- ]?(?:check|error|mismatch)/],
  ["scan_file", /\bscan\b/, /\bundefined calls?\b/, /\bfile\b.*\bundefined\b|\bundefined\b.*\bfile\b/],
  ["execute_code", /\b(?:run|execute|exec|evaluate|sandbox)\b/],
  ["index", /\b(?:re-?)?index(?:ing)?\b/],
  ["search_code", /\b(?:search|grep|regex)\b|\bfind (?:all|every|occurrences)\b/],
  ["check_api", /\bapis?\b|\blibrary\b|\bsignature\b|\bvalid\b|\bcorrect\b/],
  ["check_symbol", /\bsymbol\b|\b(?:un)?defined\b|\bexists?\b|\bdeclared\b/],
];

export function chooseTool(query: string): { tool: string; confidence: number; reason: string } {
  const text = query.toLowerCase();
  const [best, second] = CUES.map(([tool, ...cues]) => ({
    tool,
    words: cues.flatMap((cue) => cue.exec(text)?.[0] ?? []),
  })).sort((a, b) => b.words.length - a.words.length);
  if (!best?.words[0])
    return { tool: "unknown", confidence: 0, reason: "No word in the query points to a tool." };
  const isTied = second?.words.length === best.words.length;
  return {
    tool: best.tool,
    confidence: isTied ? 0.6 : 0.9,
    reason: `The query says "${best.words[0]}".${isTied ? ` ${second.tool} may fit too.` : ""}`,
  };
}
