// The version that cross-spawn brings, so that the bundle holds one copy.
declare module "which" {
  const which: { sync(command: string, options: { nothrow: true; pathExt: string }): string | null };
  export default which;
}
