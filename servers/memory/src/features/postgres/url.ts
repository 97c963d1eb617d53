// The driver's own parser takes one host, and gives sslmode another meaning than psql does.
// https://www.postgresql.org/docs/current/libpq-connect.html
import { existsSync } from 'node:fs';
import { unescape as decode } from 'node:querystring';
import { UsageError } from '@plumbline-mcp/kit';

/** libpq's keywords, such as `host` and `sslmode`, with their values. */
export type Parameters = Partial<Record<string, string>>;

export interface Address {
  /** A name, an IP address, or the folder of a Unix socket. */
  host: string;
  port: number;
}

/** The variables that stand in for what a URL leaves out. */
const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  user: 'PGUSER',
  dbname: 'PGDATABASE',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
};

/** node-postgres's own parameter `ssl`, as an sslmode. */
const SSL_VALUES = {
  true: 'verify-full',
  1: 'verify-full',
  false: 'disable',
  0: 'disable',
  'no-verify': 'no-verify',
};

/** Without a host, libpq looks for a socket: in the first folder if a Linux distribution built it, or else the second. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

const URL_PARTS = /^\w+:\/\/(?:([^:/?]*)(?::([^/?]*))?@)?([^/?@]*)(?:\/([^?]*))?(?:\?(.*))?$/;
const HOST_AND_PORT = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** No `fault` may quote the URL, which holds a password. */
export const unusableUrl = (fault: string): UsageError =>
  new UsageError(`The database URL cannot be used. ${fault}`);

const malformed = (): UsageError =>
  unusableUrl('Write it as postgres://user:password@host:port/database, and percent-encode the password.');

export function parseUrl(url: string, env: NodeJS.ProcessEnv): Parameters {
  // Part of a password with a bare / or ? would be taken for the host or the database, and then be shown.
  const isAmbiguous = /^\w+:\/\/[^/?]*(\/[^?]*|\?[^/]*|\?[^=]*)@|#/.test(url);
  const parts = URL_PARTS.exec(url);
  if (!parts || isAmbiguous) throw malformed();
  const [, user, password, hosts = '', dbname, query] = parts;
  const addresses = hosts.split(',').map((text) => {
    const match = HOST_AND_PORT.exec(text);
    if (!match) throw malformed();
    return { host: match[1] ?? match[2], port: match[3] };
  });
  const host = addresses.map((address) => address.host).join(',');
  const port = addresses.map((address) => address.port).join(',');
  // Unlike in a web form, a plus is not a space.
  const given = Object.fromEntries(new URLSearchParams(query?.replaceAll('+', '%2B')));
  const impliesTls = given.sslrootcert || given.sslcert || given.sslnegotiation === 'direct';
  // Later entries win.
  const entries = [
    // libpq would go on without TLS, but a URL that names a certificate does not mean that.
    ['sslmode', impliesTls && 'verify-full'],
    ...Object.entries(VARIABLES).map(([keyword, variable]) => [keyword, env[variable]]),
    ...Object.entries({ user, password, host, port, dbname }).map(([keyword, text]) => [
      keyword,
      decode(text ?? ''),
    ]),
    ['sslmode', given.ssl && choose('ssl', given.ssl, SSL_VALUES)],
    ...Object.entries(given),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export function addressesOf({ host = '', port = '' }: Parameters): Address[] {
  const [hosts, ports] = [host.split(','), port.split(',')];
  if (ports.length > 1 && ports.length !== hosts.length)
    throw unusableUrl('Give one port, or one for each host.');
  return hosts.map((name, index) => {
    const number = Number((ports[index] ?? ports[0]) || 5432);
    if (!Number.isInteger(number) || number < 1 || number > 65_535) throw malformed();
    const folder = SOCKET_FOLDERS.find(existsSync) ?? '';
    return {
      host: name || (existsSync(`${folder}/.s.PGSQL.${number}`) ? folder : 'localhost'),
      port: number,
    };
  });
}

/** What the value of a parameter stands for. */
export function choose<Meaning>(keyword: string, value: string, meanings: Record<string, Meaning>): Meaning {
  if (Object.hasOwn(meanings, value)) return meanings[value] as Meaning;
  throw unusableUrl(`Its ${keyword} must be one of ${Object.keys(meanings).join(', ')}.`);
}
