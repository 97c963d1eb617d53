import { defineFeature, realPathOf } from '@plumbline-mcp/kit';
import { placeOf, type Setup } from '../../setup.ts';
import { withFileNotice } from './notice.ts';
import { openMirrored } from './open.ts';

export const mirror = defineFeature({
  needs: ['corrections', 'history', 'transfer'],
  wrapTool: withFileNotice,
  open({ env, directory, settings, log }, _setup: Setup) {
    const spelling = env.MEMORY_FILE_PATH?.trim();
    if (!spelling) return {};
    // A client chooses the working directory as it likes, so a relative name must not depend on it.
    const file = placeOf('MEMORY_FILE_PATH', spelling, directory('data'), log);
    if (file !== spelling) log('info', 'resolved MEMORY_FILE_PATH', { file, base: directory('data') });
    const options = { dataDirectory: directory('data'), readOnly: settings.readOnly, log };
    return { openShared: (database) => openMirrored(realPathOf(file), database, options) };
  },
});
