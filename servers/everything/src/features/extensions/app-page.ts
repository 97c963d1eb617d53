/** An MCP App with no library, so that a host's author can read every message that it sends. */
export const APP_HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>A minimal MCP App</title>
<body style="font: 14px system-ui, sans-serif; overflow-wrap: anywhere">
<dl>
  <dt>Theme</dt><dd id="theme">waiting</dd>
  <dt>Tool input</dt><dd id="input">waiting</dd>
  <dt>Tool result</dt><dd id="result">waiting</dd>
  <dt><button id="call" type="button">Call echo</button></dt><dd id="echo"></dd>
</dl>
<script>
const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
const show = (id, text) => { document.getElementById(id).textContent = text; };
const waiting = new Map();

const textOf = ({ content = [] } = {}) =>
  content.map((block) => block.text ?? '[' + block.type + ']').join(' ') || '(no content)';

const request = (method, params) => new Promise((resolve) => {
  const id = waiting.size + 1;
  waiting.set(id, resolve);
  send({ id, method, params });
});

function useTheme({ theme } = {}) {
  if (!theme) return;
  document.documentElement.style.colorScheme = theme;
  show('theme', theme);
}

addEventListener('message', ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== '2.0') return;
  const { id, method, params } = data;
  if (!method) waiting.get(id)?.(data);
  else if (method === 'ui/notifications/tool-input') show('input', JSON.stringify(params?.arguments ?? {}));
  else if (method === 'ui/notifications/tool-result') show('result', textOf(params));
  else if (method === 'ui/notifications/tool-cancelled') show('result', 'Cancelled: ' + (params?.reason ?? 'no reason given'));
  else if (method === 'ui/notifications/host-context-changed') useTheme(params);
  else if (method === 'ping' || method === 'ui/resource-teardown') send({ id, result: {} });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
});

document.getElementById('call').onclick = async () => {
  const { result, error } = await request('tools/call', { name: 'echo', arguments: { message: 'from the app' } });
  show('echo', error ? error.message : textOf(result));
};

const appInfo = { name: 'minimal', version: '1' };
request('ui/initialize', { appInfo, appCapabilities: {}, protocolVersion: '2026-01-26' }).then(({ result, error }) => {
  if (error) return show('result', error.message);
  useTheme(result.hostContext);
  send({ method: 'ui/notifications/initialized' });
  new ResizeObserver(() => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    send({ method: 'ui/notifications/size-changed', params: { height } });
  }).observe(document.documentElement);
});
</script>
</body>
</html>
`;
