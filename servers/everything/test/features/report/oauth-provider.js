const REDIRECT = 'http://127.0.0.1/callback';

/** OAuth for the walker. The check's issuer approves at once, so reading its redirect stands in for a browser. */
export function oauthProvider(flaw) {
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  return {
    redirectUrl: REDIRECT,
    clientMetadata: { client_name: 'walker', redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    codeVerifier: () => (flaw === 'wrong-verifier' ? 'x'.repeat(43) : kept.verifier),
    saveCodeVerifier: keep('verifier'),
    async redirectToAuthorization(url) {
      if (flaw === 'no-pkce') url.searchParams.delete('code_challenge');
      if (flaw === 'no-resource') url.searchParams.delete('resource');
      const location = (await fetch(url, { redirect: 'manual' })).headers.get('location');
      this.callback = location && new URL(location).searchParams;
    },
  };
}
