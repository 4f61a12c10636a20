/** Arguments that a client adds to every tool's schema for its own use, and then passes on. This one is Gemini CLI's. */
export const CLIENT_ARGUMENTS: ReadonlySet<string> = new Set(["wait_for_previous"]);
