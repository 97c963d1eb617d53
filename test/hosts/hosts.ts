// How each released host is started with no account, against a model at `url`.
import { chatApi, geminiApi, messagesApi, responsesApi } from './model-apis.ts';

const KEY = 'made-up';

const codex = (model, isCodeMode) => ({
  title: `Codex with ${model}`,
  client: 'codex',
  api: responsesApi({ isCodeMode }),
  command: [
    'codex',
    'exec',
    '-m',
    model,
    '-c',
    'model_provider=scripted',
    '-c',
    'check_for_update_on_startup=false',
    'go',
  ],
  env: () => ({ SCRIPTED_KEY: KEY }),
  settings: (url) => ({
    analytics: { enabled: false },
    model_providers: {
      scripted: { name: 'scripted', base_url: `${url}/v1`, wire_api: 'responses', env_key: 'SCRIPTED_KEY' },
    },
  }),
  entrySettings: { required: true, default_tools_approval_mode: 'approve', startup_timeout_sec: 60 },
});

export const HOSTS = [
  {
    title: 'Claude Code',
    client: 'claude-code',
    api: messagesApi,
    command: [
      'claude',
      '-p',
      'go',
      '--allowedTools',
      'mcp__filesystem,mcp__git,mcp__memory,mcp__time,mcp__everything',
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      ENABLE_TOOL_SEARCH: 'false',
    }),
    settings: () => ({}),
    // Its first turn can come before the servers have connected.
    idleCall: { name: 'Read', args: { file_path: '/nothing' } },
  },
  codex('gpt-5.5', false),
  codex('gpt-6.1-sol', true),
  codex('an-unknown-model', false),
  {
    title: 'Gemini CLI',
    client: 'gemini',
    api: geminiApi,
    command: ['gemini', '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-p', 'go'],
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
    settings: () => ({
      security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    }),
  },
  {
    title: 'opencode',
    client: 'opencode',
    api: chatApi,
    command: ['opencode', 'run', 'go'],
    env: () => ({
      ...Object.fromEntries(
        ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map((what) => [
          `OPENCODE_DISABLE_${what}`,
          '1',
        ]),
      ),
      npm_config_offline: 'true',
    }),
    settings: (url) => ({
      model: 'scripted/model',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { model: { attachment: true, modalities: { input: ['text', 'image'], output: ['text'] } } },
        },
      },
    }),
  },
];
