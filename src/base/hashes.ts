import { hash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

/** Names one version of a text, in few enough tokens for an agent to send it back. */
export function contentHash(text: string): string {
  return `0x${sha256(text).slice(0, 10)}`;
}

/** 52 bits of SHA-256: as many whole hex digits as a JavaScript number holds exactly. */
export function numericHash(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}

/** FNV-1a, for hints where a collision only costs time. Pass one hash as `seed` to continue it. */
export function quickHash(text: string, seed = 0x811c9dc5): number {
  let value = seed;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(value, 0x01000193) >>> 0;
}
