import { numericHash } from "../base/hashes.ts";

// An id is 52 bits: 20 from the path and 32 from the symbol's key, masked with a hash of the
// repository's identity. So the index holds no identity, and an id leads straight to its file.
const KEY_RANGE = 2 ** 32;
const PATH_RANGE = 2 ** 20;

export const ID_PATTERN = /^0x[\da-f]{13}$/i;

export function pathBits(path: string): number {
  return numericHash(path.normalize("NFC")) % PATH_RANGE;
}

export function formatId(identity: string, path: string, key: number): string {
  const bits = BigInt(pathBits(path) * KEY_RANGE + key) ^ BigInt(numericHash(identity));
  return `0x${bits.toString(16).padStart(13, "0")}`;
}

export function parseId(identity: string, id: string): { pathBits: number; key: number } {
  const bits = Number(BigInt(id) ^ BigInt(numericHash(identity)));
  return { pathBits: Math.floor(bits / KEY_RANGE), key: bits % KEY_RANGE };
}
