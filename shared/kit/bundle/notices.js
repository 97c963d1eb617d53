import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

/**
 * Work of others inside a package, which its own licence file does not mention.
 * @type {Record<string, string>}
 */
const CREDITS = {
  '@vvo/tzdb':
    'Its data is derived from the IANA time zone database, which is in the public domain, and from GeoNames (https://www.geonames.org/), under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).',
  'date-holidays':
    'Its holiday data is by commenthol and contributors (https://github.com/commenthol/date-holidays), based on the sources listed below, under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). It is included with only its formatting changed, and stays under that licence.',
  'moment-timezone':
    'Its data is derived from the IANA time zone database (https://www.iana.org/time-zones), which is in the public domain.',
  unpdf:
    'It contains PDF.js, copyright Mozilla Foundation, under the Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0). The character maps that come with it are copyright 1990-2009 Adobe Systems Incorporated, under the BSD 3-Clause licence, whose text is in cmaps.lazy.cjs.',
};

/**
 * The licence of each package that has code or data in a build, workers and lazy files included.
 * @param {import('esbuild').Metafile['outputs'][string][]} outputs
 */
export function licenceNotices(outputs) {
  /** @type {Map<string, Set<string>>} */
  const packages = new Map();
  for (const [file, { bytesInOutput }] of outputs.flatMap(({ inputs }) => Object.entries(inputs))) {
    const directory = bytesInOutput > 0 && existsSync(file) && packageOf(dirname(resolve(file)));
    if (!directory || directory === process.cwd()) continue;
    packages.set(directory, new Set([...(packages.get(directory) ?? []), ...inlinedIn(file)]));
  }
  const notices = [...packages].map(([directory, inlined]) => noticeOf(directory, [...inlined].sort()));
  const introduction = 'The files in this folder contain parts of these packages, under these licences.';
  return `${[introduction, ...new Set(notices.sort())].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

/**
 * @param {string} directory
 * @returns {string | undefined}
 */
function packageOf(directory) {
  // A package.json with no name only sets the module type of its folder.
  if (existsSync(join(directory, 'package.json')) && manifestOf(directory).name) return directory;
  return dirname(directory) === directory ? undefined : packageOf(dirname(directory));
}

/** @param {string} directory */
const manifestOf = (directory) => JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));

/**
 * The packages that a file's own bundler put into it, as far as its region comments tell.
 * @param {string} file
 */
function inlinedIn(file) {
  const regions = readFileSync(file, 'utf8').matchAll(/^\/\/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
  return [...regions].map(([, name]) => String(name));
}

/**
 * @param {string} directory
 * @param {string[]} inlined
 */
function noticeOf(directory, inlined) {
  const { name, version, license = 'no stated licence', author } = manifestOf(directory);
  const holder = author?.name ?? author ?? 'its authors';
  const folders = createRequire(join(directory, 'package.json')).resolve.paths(name) ?? [];
  const inner = inlined.map((other) => {
    const installed = folders.map((folder) => join(folder, other)).find(existsSync);
    return `It contains ${other}.\n\n${installed ? licenceFiles(installed) : ''}`.trim();
  });
  const text = licenceFiles(directory) || `By ${holder}. The package has no licence file.`;
  return [`${name} ${version} (${license})`, CREDITS[name], text, ...inner].filter(Boolean).join('\n\n');
}

/** @param {string} directory */
function licenceFiles(directory) {
  return readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(directory, entry.name), 'utf8').trim())
    .join('\n\n');
}
