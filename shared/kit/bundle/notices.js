import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

/**
 * What a WebAssembly file was compiled from, by licence, as `cargo tree` gives it. A crate with a choice is under Apache's.
 * @param {{ apache: string, mit: string, bsd: string, zlib?: string }} parts
 */
const rustCredits = ({ apache, mit, bsd, zlib }) =>
  [
    'Its WebAssembly contains work under these licences, whose texts are in this file.',
    `Apache License 2.0: the Rust standard library with dlmalloc and hashbrown, ${apache}.`,
    `MIT: ${mit}.`,
    `BSD 3-Clause: ${bsd}.`,
    ...(zlib ? [`zlib: ${zlib}.`] : []),
  ].join('\n');

/**
 * Work of others inside a package, which its own licence file does not mention.
 * @type {Record<string, string>}
 */
const CREDITS = {
  '@cf-wasm/photon': rustCredits({
    apache:
      'the Roboto font (copyright 2011 Google Inc.), photon-rs, ab_glyph_rasterizer, adler2, approx, base64, bitflags, bytemuck, byteorder, cfg-if, console_error_panic_hook, crc32fast, custom_derive, either, fdeflate, flate2, getrandom, gif, image, itertools, jpeg-decoder, js-sys, matrixmultiply, miniz_oxide, the num crates, once_cell, owned_ttf_parser, palette, perlin2d, png, ppv-lite86, the rand crates, rusttype, serde, simba, thiserror, time, ttf-parser, typenum, wasm-bindgen, web-sys, weezl and wide',
    mit: 'color_quant, imageproc and tiff (copyright 2015-2018 PistonDevelopers), conv (2015 Daniel Keep), phf (2014-2022 Steven Fackler, Yuki Okushi), simd-adler32 (2021 Marvin Countryman) and slab (2019 Carl Lerche)',
    bsd: 'instant and nalgebra (copyright Sébastien Crozet)',
  }),
  '@firecrawl/anydoc-wasm': rustCredits({
    apache:
      'aes, encoding_rs, flate2, indexmap, log, once_cell, rand, rangemap, regex, regex-automata, regex-syntax, ryu, stringprep, tinyvec, ttf-parser, unicode-bidi, unicode-normalization, wasm-bindgen, weezl, zopfli and their dependencies',
    mit: 'aho-corasick, csv, csv-core and memchr (copyright 2015 Andrew Gallant), cfb (2017 Matthew D. Steele), include_dir (Michael Bryan), lopdf (2016 Junfeng Liu), nom (2014-2019 Geoffroy Couprie), pdf-inspector (2026 Firecrawl), quick-xml (2016 Johann Tuffe), serde-wasm-bindgen (2019 Cloudflare, Inc.), simd-adler32 (2021 Marvin Countryman) and zip (2014 Mathijs van de Nes)',
    bsd: "the data of encoding_rs (copyright WHATWG: Apple, Google, Mozilla, Microsoft) and Adobe's character maps (1990-2009 Adobe Systems Incorporated)",
    zlib: 'zlib-rs (copyright Trifecta Tech Foundation)',
  }),
  '@vvo/tzdb':
    'Its data is derived from the IANA time zone database, which is in the public domain, and from GeoNames (https://www.geonames.org/), under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).',
  'date-holidays':
    'Its holiday data is by commenthol and contributors (https://github.com/commenthol/date-holidays), based on the sources listed below, under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). It is included with only its formatting changed, and stays under that licence.',
  'moment-timezone':
    'Its data is derived from the IANA time zone database (https://www.iana.org/time-zones), which is in the public domain.',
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
  // A package.json with no name only sets the module type of its folder, and one named "a/b" is an entry point of a.
  const name = existsSync(join(directory, 'package.json')) && manifestOf(directory).name;
  if (name && !/^[^@].*\//.test(name)) return directory;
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
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third.party)/i.test(entry.name))
    .map((entry) => readFileSync(join(directory, entry.name), 'utf8').trim())
    .join('\n\n');
}
