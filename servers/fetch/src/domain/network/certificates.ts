import { readdir, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import { UserError } from '@plumbline-mcp/kit';

/** The values of SSL_CERT_FILE and SSL_CERT_DIR. */
export interface Trust {
  file?: string | undefined;
  directories?: string | undefined;
}

const PEM = /-----BEGIN (?:TRUSTED )?CERTIFICATE-----[^-]+-----END (?:TRUSTED )?CERTIFICATE-----/g;

/** The authorities to trust. The file, or else the directories, replace Node's own. */
export class Certificates {
  readonly #trust: Trust;
  #context: SecureContext | undefined;

  constructor(trust: Trust) {
    this.#trust = trust;
  }

  async context(): Promise<SecureContext | undefined> {
    const { file, directories = '' } = this.#trust;
    if (this.#context || !(file || directories)) return this.#context;
    const paths = file ? [file] : (await Promise.all(directories.split(delimiter).map(filesIn))).flat();
    const found = new Set<string>();
    for (const path of paths) {
      const text = await readFile(path, 'latin1').catch(() => '');
      for (const [certificate] of text.matchAll(PEM)) found.add(certificate);
    }
    if (found.size === 0) {
      const setting = file ? `SSL_CERT_FILE (${file})` : `SSL_CERT_DIR (${directories})`;
      throw new UserError(
        `no PEM certificate could be read from ${setting}. The user must correct or unset it.`,
      );
    }
    this.#context = createSecureContext({ ca: [...found] });
    return this.#context;
  }
}

async function filesIn(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch(() => []);
  return names.map((name) => join(directory, name));
}
