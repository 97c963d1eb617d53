// Each model API, as far as a scripted model needs it.
// - `toolsOf(request)` is the text in which the host names its tools.
// - `resultOf(request)` is what the model was sent since its last call: `text`, and `images` as base64.
// - `reply(call)` is the events of one turn. Without a call, the model says that it is done.

const asList = (value) => [value ?? []].flat();
const after = (items, isOwn) => items.slice(items.findLastIndex(isOwn) + 1);
const fromDataUrl = (url) => url.replace(/^data:[^,]*,/, '');

/** Sorts parts into text and images. `imageOf` gives a part's base64, if it is an image. */
function gather(parts, imageOf) {
  const texts = parts.flatMap((part) => (typeof part === 'string' ? part : (part.text ?? [])));
  return { text: texts.join('\n'), images: parts.flatMap((part) => imageOf(part) ?? []) };
}

export const messagesApi = {
  isTurn: (url) => /\/messages(\?|$)/.test(url),
  toolsOf: ({ tools }) => JSON.stringify(tools ?? []),
  resultOf({ messages }) {
    const blocks = after(messages, ({ role }) => role === 'assistant').flatMap(({ content }) =>
      asList(content),
    );
    const parts = blocks
      .filter(({ type }) => type === 'tool_result')
      .flatMap(({ content }) => asList(content));
    return gather(parts, (part) => part.source?.data);
  },
  reply(call, id) {
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [] };
    const usage = { input_tokens: 1, output_tokens: 1 };
    const block = call
      ? {
          type: 'tool_use',
          id: `toolu_${id}`,
          name: call.name ?? `mcp__${call.server}__${call.tool}`,
          input: {},
        }
      : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }
      : { type: 'text_delta', text: 'Done.' };
    return [
      { type: 'message_start', message: { ...message, usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** In code mode the model calls a tool from a script, and sees what the script prints. */
const script = ({ server, tool, args }) => `
  const result = await tools.mcp__${server}__${tool.replaceAll('-', '_')}(${JSON.stringify(args)});
  const images = result.content.filter((block) => block.type === 'image');
  for (const block of images) image(block);
  text(JSON.stringify({ ...result, content: result.content.filter((block) => !images.includes(block)) }));`;

export const responsesApi = ({ isCodeMode }) => ({
  isTurn: (url) => url.endsWith('/responses'),
  resultOf({ input }) {
    const { output } = input.findLast(({ type }) => type?.endsWith('_output')) ?? {};
    return gather(asList(output), (part) => part.image_url && fromDataUrl(part.image_url));
  },
  reply(call, id) {
    const call_id = `call_${id}`;
    const item = !call
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
      : isCodeMode
        ? { type: 'custom_tool_call', call_id, name: 'exec', input: script(call) }
        : {
            type: 'function_call',
            call_id,
            namespace: `mcp__${call.server}`,
            name: call.tool.replaceAll('-', '_'),
            arguments: JSON.stringify(call.args),
          };
    const response = { id: `resp_${id}` };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
  },
});

export const geminiApi = {
  isTurn: (url) => url.includes(':streamGenerateContent'),
  toolsOf: ({ tools }) => JSON.stringify(tools ?? []),
  resultOf({ contents }) {
    const parts = after(contents, ({ role }) => role === 'model').flatMap((content) => content.parts);
    const inner = parts.flatMap(({ functionResponse: answer, ...part }) =>
      answer ? [answer.response.output ?? answer.response.error, ...asList(answer.parts)] : part,
    );
    return gather(inner, (part) => part.inlineData?.data);
  },
  reply(call) {
    const part = call
      ? { functionCall: { name: `mcp_${call.server}_${call.tool}`, args: call.args } }
      : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export const chatApi = {
  isTurn: (url) => url.endsWith('/chat/completions'),
  toolsOf: ({ tools }) => JSON.stringify(tools ?? []),
  resultOf({ messages }) {
    const parts = after(messages, ({ role }) => role === 'assistant').flatMap(({ content }) =>
      asList(content),
    );
    return gather(parts, (part) => part.image_url && fromDataUrl(part.image_url.url));
  },
  reply(call, id) {
    const named = call && { name: `${call.server}_${call.tool}`, arguments: JSON.stringify(call.args) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: named }] }
      : { content: 'Done.' };
    return [
      { id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
    ];
  },
};
