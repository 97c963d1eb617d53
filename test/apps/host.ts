// A host for MCP Apps, as it runs in the browser. The test's own client stands behind `callTool`.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

globalThis.openApp = async ({ html, input, result, theme }) => {
  const frame = document.body.appendChild(document.createElement('iframe'));
  frame.sandbox = 'allow-scripts';
  frame.style = 'border: 0; width: 100%; height: 600px; display: block';
  const bridge = new AppBridge(
    null,
    { name: 'test host', version: '1' },
    { serverTools: {} },
    { hostContext: { theme } },
  );
  bridge.oncalltool = (params) => globalThis.callTool(params);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  globalThis.setTheme = (next) => bridge.setHostContext({ theme: next });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
};
