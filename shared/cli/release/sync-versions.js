// Runs after `changeset version`, which knows neither the root package nor server.json.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** @param {string} directory */
const versionOf = (directory) => JSON.parse(readFileSync(`${directory}/package.json`, 'utf8')).version;

/** @param {string} file @param {string} version */
function setVersion(file, version) {
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replaceAll(/"version": "[^"]*"/g, `"version": "${version}"`),
  );
}

setVersion('package.json', versionOf('shared/cli'));
for (const name of readdirSync('servers')) {
  setVersion(`servers/${name}/server.json`, versionOf(`servers/${name}`));
}
