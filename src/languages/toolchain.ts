export type Toolchain = object;
