import { defineFeature } from '@plumbline-mcp/kit';
import { gitClone } from './git-clone.ts';
import { gitFetch } from './git-fetch.ts';
import { gitPull } from './git-pull.ts';
import { gitPush } from './git-push.ts';
import { needingPermission } from './permission.ts';

export const remotes = defineFeature({
  needs: ['history-repair'],
  tools: [gitClone, gitFetch, gitPull, gitPush].map(needingPermission),
  options: {
    'allow-remote': { description: 'Allow clone, and fetch, pull and push with configured remotes.' },
  },
  examples: ['-r ~/code/shop --allow-remote'],
  open: ({ values }) => ({ allowRemote: values['allow-remote'] }),
});
