// Sorts every test file into one suite. `npm test` runs `quick`, and `npm run test:NAME` each of the others.
import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

const SLOW = {
  long: [
    'servers/everything/test/**/{check,faults}.test.ts',
    'servers/filesystem/test/**/{many-files,relocating,stalled-volume,undo}.test.ts',
    'servers/git/test/**/{faithful,guard,layouts,operations,parallel,repairing,undo}.test.ts',
    'servers/memory/test/**/{archive,endpoint,file-forms,file-sync,local-model,nothing-lost,paging,two-homes}.test.ts',
    'servers/time/test/zones.test.ts',
    'shared/cli/test/{config,doctor,switch}.test.ts',
    'shared/kit/test/slow-clients.test.ts',
  ],
  contract: ['test/contract/{catalogue,flags,hosts,http,paging,stdio,tour}.test.ts', 'test/auth/*.test.ts'],
  postgres: ['servers/memory/test/**/postgres-*.test.ts', 'test/deployment/*.test.ts'],
  oracle: ['**/*.oracle.test.ts'],
  browser: ['test/apps/*.test.ts'],
  stress: [
    'test/stress/*.test.ts',
    'servers/memory/test/**/{model,durability}.test.ts',
    'servers/git/test/**/property.test.ts',
  ],
  packaging: ['test/packaging/*.test.ts', 'shared/cli/test/{new,developing,template-on-sdk}.test.ts'],
};

// Not isolated, since each file would load the SDK anew. No test mocks a module.
const suite = (name, files) => ({ ...base, test: { ...base.test, name, isolate: false, ...files } });

export default defineConfig({
  test: {
    // Tests spend much of their time waiting for a server.
    maxWorkers: availableParallelism() + 1,
    projects: [
      suite('quick', { exclude: [...defaultExclude, ...Object.values(SLOW).flat()] }),
      ...Object.entries(SLOW).map(([name, include]) => suite(name, { include })),
    ],
  },
});
