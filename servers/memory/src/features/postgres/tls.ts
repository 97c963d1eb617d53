// https://www.postgresql.org/docs/current/libpq-ssl.html
import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, checkServerIdentity, type PeerCertificate } from 'node:tls';
import { errorCode } from '@plumbline-mcp/kit';
import { choose, type Parameters, unusableUrl } from './url.ts';

/** For each sslmode, whether to encrypt, in the order of trying. */
const MODES = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  'verify-ca': [true],
  'verify-full': [true],
  'no-verify': [true],
};

/** Where Debian, Fedora and macOS keep the authorities that they trust. Elsewhere Node's own list stands in. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];

/** The ways to connect to one host, in the order of trying. `false` is without TLS. */
export function tlsChoices(parameters: Parameters, env: NodeJS.ProcessEnv): (ConnectionOptions | false)[] {
  const { sslrootcert, sslcert, sslkey, sslcrl, sslpassword } = parameters;
  const mode = parameters.sslmode ?? (sslrootcert === 'system' ? 'verify-full' : 'prefer');
  const choices = choose('sslmode', mode, MODES);
  if (mode === 'disable') return [false];
  if (sslrootcert === 'system' && mode !== 'verify-full') {
    throw unusableUrl(
      'sslrootcert=system needs sslmode=verify-full, since anyone can get a public certificate.',
    );
  }
  const folder = env.APPDATA ? join(env.APPDATA, 'postgresql') : join(env.HOME ?? homedir(), '.postgresql');
  const usual = (name: string) => [join(folder, name)].find(existsSync);
  const system = () => env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync);
  const ca = read('sslrootcert', sslrootcert === 'system' ? system() : (sslrootcert ?? usual('root.crt')));
  if (mode === 'verify-ca' && !ca) throw unusableUrl('sslmode=verify-ca needs sslrootcert=FILE.');
  const cert = read('sslcert', sslcert ?? usual('postgresql.crt'));
  const options: ConnectionOptions = {
    ca,
    crl: ca && read('sslcrl', sslcrl ?? usual('root.crl')),
    cert,
    key: cert && read('sslkey', sslkey ?? usual('postgresql.key')),
    passphrase: sslpassword,
    // In every mode of libpq, a root certificate that is there is used.
    rejectUnauthorized: mode === 'verify-full' || (ca !== undefined && mode !== 'no-verify'),
    checkServerIdentity: mode === 'verify-full' ? checkHost : () => undefined,
  };
  return choices.map((isEncrypted) => isEncrypted && options);
}

/** Unlike Node, libpq also finds an IP address among the names of a certificate that lists no addresses. */
function checkHost(host: string, certificate: PeerCertificate): Error | undefined {
  const listsAddresses = certificate.subjectaltname?.includes('IP Address:');
  const isNamed = !listsAddresses && new X509Certificate(certificate.raw).checkHost(host);
  return isNamed ? undefined : checkServerIdentity(host, certificate);
}

function read(keyword: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    throw unusableUrl(`The certificate or key file of its ${keyword} cannot be read (${errorCode(error)}).`);
  }
}
