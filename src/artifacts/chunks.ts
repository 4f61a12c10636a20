export const CHUNK_CHARACTERS = 5000;

/** The first `length` code units, or one fewer where that would split a character. */
export function headOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** Joined, they are the text. An empty text has one empty chunk. */
export function chunksOf(text: string): string[] {
  const chunks: string[] = [];
  let at = 0;
  do {
    const chunk = headOf(text.slice(at), CHUNK_CHARACTERS);
    chunks.push(chunk);
    at += chunk.length;
  } while (at < text.length);
  return chunks;
}
