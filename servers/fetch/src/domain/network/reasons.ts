import { errorCode, excerpt, messageOf, UserError } from '@plumbline-mcp/kit';

const REASONS: [code: RegExp, reason: string][] = [
  [/^(ENOTFOUND|ENODATA)$/, 'the host name was not found. Check its spelling'],
  [/^EAI_/, 'the host name could not be looked up. Check the network, then try again'],
  [/^ECONNREFUSED$/, 'the connection was refused. Check the port, and that the server is running'],
  [/^(ETIMEDOUT|E(HOST|NET)UNREACH)$/, 'the host cannot be reached. Check the network, then try again'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|.*LENGTH_MISMATCH)$/, 'the connection closed too early. Try again'],
  [/^ERR_TLS_CERT_ALTNAME/, 'the TLS certificate is for another host. Check the host name'],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, 'the TLS certificate has expired or is not valid yet'],
  [
    /CERT|^UNABLE_TO_/,
    'the TLS certificate is not trusted. For a private authority, the user can set SSL_CERT_FILE',
  ],
  [/^(ERR_SSL_|EPROTO$)/, 'the TLS handshake failed. Check whether the URL should begin with http://'],
  [/^(Z_|ERR__ERROR_)/, 'the compressed body is damaged. Try again'],
];

/** Why a request failed, for the model. */
export function reasonOf(error: unknown, proxy: URL | undefined): string {
  if (error instanceof UserError) return error.message;
  const code = errorCode(error) ?? '';
  const known = REASONS.find(([pattern]) => pattern.test(code))?.[1];
  const reason = known ? `${known} (${code})` : excerpt(messageOf(error));
  return `${proxy ? `through the proxy ${proxy.host}, ` : ''}${reason}.`;
}
