import { pathToFileURL } from 'node:url';
import type {
  CallToolResult,
  ClientCapabilities,
  CreateMessageRequestParams,
  ElicitRequestParams,
  ElicitResult,
  RequestOptions,
  Transport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/client';
import type { Era } from '../definitions/context.ts';

type Awaitable<Value> = Value | Promise<Value>;

/** What the client can do. Each feature is declared only if it is given. */
export interface ClientFeatures {
  era?: Era;
  /** Its `clientInfo.name`, to play a known host. */
  name?: string;
  /** Sent as a bearer token on HTTP. */
  token?: string;
  /** Paths or URIs. */
  roots?: string[] | (() => Awaitable<string[]>);
  /** Plays the model, and returns its text. */
  sample?: (params: CreateMessageRequestParams) => Awaitable<string>;
  /** Plays the user. */
  elicit?: (params: ElicitRequestParams) => Awaitable<ElicitResult>;
  /** Laid over the capabilities that follow from the features above. */
  capabilities?: ClientCapabilities;
}

/** A tool's result. */
export interface Reply extends CallToolResult {
  /** The first text block, which is the result itself. Later blocks are notes. */
  text: string;
}

/** The SDK's client, with shorthands for what differs between the eras. */
export class Session {
  readonly client: Client;
  readonly era: Era;
  /** The URI of each resource update, in order of arrival. */
  readonly updates: string[] = [];
  readonly logs: { level: string; data: unknown }[] = [];
  #roots: ClientFeatures['roots'];

  constructor({
    era = 'legacy',
    name = 'plumbline',
    roots,
    sample,
    elicit,
    capabilities: declared,
  }: ClientFeatures) {
    this.era = era;
    this.#roots = roots;
    const capabilities = {
      ...(roots && { roots: { listChanged: true } }),
      ...(sample && { sampling: {} }),
      ...(elicit && { elicitation: { form: {} } }),
      ...declared,
    };
    const mode = era === 'modern' ? { pin: '2026-07-28' } : 'legacy';
    const client = new Client({ name, version: '1' }, { capabilities, versionNegotiation: { mode } });
    if (roots) client.setRequestHandler('roots/list', () => this.#listRoots());
    if (elicit) client.setRequestHandler('elicitation/create', ({ params }) => elicit(params));
    if (sample) {
      client.setRequestHandler('sampling/createMessage', async ({ params }) => ({
        role: 'assistant',
        model: 'scripted',
        content: { type: 'text', text: await sample(params) },
      }));
    }
    client.setNotificationHandler(
      'notifications/resources/updated',
      ({ params }) => void this.updates.push(params.uri),
    );
    client.setNotificationHandler('notifications/message', ({ params }) => void this.logs.push(params));
    this.client = client;
  }

  async connect(transport: Transport): Promise<void> {
    await this.client.connect(transport);
  }

  async call(name: string, args: Record<string, unknown> = {}, options?: RequestOptions): Promise<Reply> {
    const result = await this.client.callTool({ name, arguments: args }, options);
    return { ...result, text: result.content.find((block) => block.type === 'text')?.text ?? '' };
  }

  /** Rejects if the server refuses. Returns the function that unsubscribes. */
  async subscribe(uri: string): Promise<() => Promise<unknown>> {
    if (this.era === 'legacy') {
      await this.client.subscribeResource({ uri });
      return () => this.client.unsubscribeResource({ uri });
    }
    const subscription = await this.client.listen({ resourceSubscriptions: [uri] });
    if (subscription.honoredFilter.resourceSubscriptions?.includes(uri)) return () => subscription.close();
    await subscription.close();
    throw new Error(`The server left ${uri} out of its acknowledgement`);
  }

  /** A 2026 client has no notification for this: the server learns it with the next call. */
  async setRoots(roots: ClientFeatures['roots']): Promise<void> {
    this.#roots = roots;
    if (this.era === 'legacy') await this.client.sendRootsListChanged();
  }

  async #listRoots(): Promise<{ roots: { uri: string }[] }> {
    const roots = typeof this.#roots === 'function' ? await this.#roots() : (this.#roots ?? []);
    const toUri = (root: string): string => (/^\w{2,}:/.test(root) ? root : pathToFileURL(root).href);
    return { roots: roots.map((root) => ({ uri: toUri(root) })) };
  }
}
