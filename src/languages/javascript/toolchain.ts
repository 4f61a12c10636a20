import type { Toolchain } from "../toolchain.ts";

export const toolchain: Toolchain = {};
