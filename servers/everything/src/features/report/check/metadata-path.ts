/** Where RFC 9728 puts the metadata of /mcp. It is routed before the issuer is loaded. */
export const METADATA_PATH = '/.well-known/oauth-protected-resource/mcp';
