import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIP, isIPv6 } from "node:net";
import { PleatError } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";

export interface AccessOptions {
  /** The address to listen on. */
  readonly host: string;
  readonly token: string | undefined;
  /** Further names that the Host and Origin headers may hold. */
  readonly allowedHosts: readonly string[];
}

export interface Denial {
  readonly status: 401 | 403;
  readonly message: string;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** Judges each request by its headers. Throws where the options would leave the project open to a network. */
export function accessRule({
  host,
  token,
  allowedHosts,
}: AccessOptions): (headers: IncomingHttpHeaders) => Denial | undefined {
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new PleatError("INVALID_INPUT", "The token must be printable ASCII, not empty and without spaces.");
  }
  const isLoopback = isIP(host) !== 0 && LOOPBACK.check(host, isIPv6(host) ? "ipv6" : "ipv4");
  if (!isLoopback && token === undefined) {
    throw new PleatError(
      "INVALID_INPUT",
      `Other machines could reach "${host}", so it needs a bearer token. Set PLEAT_TOKEN, or leave out --host.`,
    );
  }
  const given = ["localhost", "127.0.0.1", "::1", host, ...allowedHosts];
  const names = new Set(given.flatMap((name) => hostnameOf(`http://${urlHost(name)}`) ?? []));

  return (headers) => {
    // A web page can point its own name at our address. It cannot do that with a numeric one.
    const asked = hostnameOf(`http://${headers.host ?? ""}`) ?? "";
    if (!names.has(asked) && (isLoopback || isIP(withoutBrackets(asked)) === 0)) {
      return { status: 403, message: "This Host is not allowed. Name it with --allow-host." };
    }
    if (headers.origin !== undefined && !names.has(hostnameOf(headers.origin) ?? "")) {
      return { status: 403, message: "This Origin is not allowed. Name its host with --allow-host." };
    }
    const sent = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    if (token !== undefined && !timingSafeEqual(digest(sent), digest(token))) {
      return { status: 401, message: "Send the server's token as Authorization: Bearer TOKEN." };
    }
    return undefined;
  };
}

/** An address as a URL spells it. */
export function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

function hostnameOf(url: string): string | undefined {
  return (URL.canParse(url) && new URL(url).hostname) || undefined;
}

/** Gives texts of any length one length, which comparing in constant time needs. */
function digest(text: string): Buffer {
  return Buffer.from(sha256(text));
}
