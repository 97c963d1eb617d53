// `npm run bench [-- NAME...]` runs every NAME.bench.ts here, or the named ones.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

const all = readdirSync(new URL('.', import.meta.url)).flatMap(
  (file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? [],
);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  process.stderr.write(`There is no benchmark "${unknown}"; choose from ${all.join(', ')}.\n`);
  process.exit(2);
}

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
process.stdout.write(`Node ${process.version} on ${process.platform} ${process.arch}, ${machine}\n`);
for (const name of chosen) await import(`./${name}.bench.ts`);
