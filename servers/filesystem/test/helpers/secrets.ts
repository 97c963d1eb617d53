import { generateKeyPairSync } from 'node:crypto';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { startIn } from '../setup.ts';

export const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

/** A server whose grant is the user's whole home folder. */
export function startAtHome(files, options = {}) {
  const home = temporaryDirectory(files);
  return startIn(home, { ...options, env: { HOME: home, XDG_STATE_HOME: temporaryDirectory() } });
}

export const KEYS = {
  '.ssh/id_ed25519': KEY,
  '.ssh/work': KEY,
  '.aws/credentials': 'aws_secret_access_key = x',
  '.netrc': 'password key',
  '.config/gh/hosts.yml': 'oauth_token: key',
  'shop/certs/server.pem': KEY,
};
