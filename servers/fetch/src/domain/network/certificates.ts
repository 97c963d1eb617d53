import { readdir, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import { UserError } from '@plumbline-mcp/kit';

/** The values of SSL_CERT_FILE, SSL_CERT_DIR and NODE_EXTRA_CA_CERTS. */
export interface Trust {
  file?: string | undefined;
  directories?: string | undefined;
  extraFile?: string | undefined;
}

const PEM = /-----BEGIN (?:TRUSTED )?CERTIFICATE-----[^-]+-----END (?:TRUSTED )?CERTIFICATE-----/g;

/** The authorities to trust. The file, or else the directories, replace Node's own, and the extra file adds to them. */
export class Certificates {
  readonly #trust: Trust;
  #context: SecureContext | undefined;

  constructor(trust: Trust) {
    this.#trust = trust;
  }

  async context(): Promise<SecureContext | undefined> {
    const { file, directories = '', extraFile } = this.#trust;
    if (this.#context || !(file || directories)) return this.#context;
    const paths = file ? [file] : (await Promise.all(directories.split(delimiter).map(filesIn))).flat();
    const found = new Set((await Promise.all(paths.map(certificatesIn))).flat());
    if (found.size === 0) {
      const setting = file ? `SSL_CERT_FILE (${file})` : `SSL_CERT_DIR (${directories})`;
      throw new UserError(
        `no PEM certificate could be read from ${setting}. The user must correct or unset it.`,
      );
    }
    this.#context = createSecureContext({
      ca: [...found, ...(extraFile ? await certificatesIn(extraFile) : [])],
    });
    return this.#context;
  }
}

async function certificatesIn(path: string): Promise<string[]> {
  return (await readFile(path, 'latin1').catch(() => '')).match(PEM) ?? [];
}

async function filesIn(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch(() => []);
  return names.map((name) => join(directory, name));
}
