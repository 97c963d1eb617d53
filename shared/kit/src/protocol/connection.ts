import type {
  ClientCapabilities,
  Implementation,
  ListRootsResult,
  LoggingLevel,
  ServerCapabilities,
  ServerContext,
  ServerNotifier,
} from '@modelcontextprotocol/server';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  mergeCapabilities,
  Server,
} from '@modelcontextprotocol/server';
import type { Ask } from '../calls/questions.ts';
import { rootsSchema } from '../calls/rounds.ts';
import { logProtocolError, reaches } from '../common/log.ts';
import type { Caller, Era } from '../definitions/context.ts';
import type { StopWatching } from '../definitions/resource.ts';
import type { ServerDefinition } from '../definitions/server.ts';
import { type Budget, createBudget } from '../results/budget.ts';
import { findHost, type Host } from '../results/hosts.ts';
import { serveCompletion } from './completion.ts';
import type { Connection, ListName, Service } from './extension.ts';
import { servePrompts } from './prompts.ts';
import { findResource, serveResources } from './resources.ts';
import { trackRoots } from './roots.ts';
import { fromEnvelope } from './sdk-workarounds.ts';
import { Subscriptions } from './subscriptions.ts';
import { serveTools } from './tools.ts';

interface ConnectionOptions {
  id?: string;
  subject?: string | undefined;
  /** Delivers changes on a 2026 HTTP listen stream, which has no SDK server of its own. */
  notifier?: ServerNotifier;
}

/** One client's roots, subscriptions and log level, and the SDK server that talks to it. */
export class ClientConnection<Dependencies> implements Connection<Dependencies> {
  readonly service: Service<Dependencies>;
  readonly subscriptions: Subscriptions;
  readonly id: string | undefined;
  readonly subject: string | undefined;
  era: Era = 'modern';
  readonly #notifier: ServerNotifier | undefined;
  readonly #onClose: (() => void) | undefined;
  readonly #roots: ReturnType<typeof trackRoots>;
  #server: Server | undefined;
  #logLevel: LoggingLevel = 'info';

  constructor(service: Service<Dependencies>, { id, subject, notifier }: ConnectionOptions = {}) {
    this.service = service;
    this.id = id;
    this.subject = subject;
    this.#notifier = notifier;
    this.#roots = trackRoots(() => this.#onRootsChanged(), service.log);
    this.subscriptions = new Subscriptions(
      (uri, changed, request) => this.#watch(uri, changed, request),
      notifier?.resourceUpdated ?? ((uri) => this.#deliver(this.#server?.sendResourceUpdated({ uri }))),
      service.log,
    );
    if (id !== undefined || notifier) this.#onClose = service.extension.onConnect?.(this);
  }

  createServer(era: Era): Server {
    const { definition, log, extension } = this.service;
    const { name, title, version, icons, instructions, resources, prompts } = definition;
    const capabilities = capabilitiesOf(definition);
    const supportedProtocolVersions = extension.revision ? [extension.revision] : undefined;
    const options = { capabilities, instructions, supportedProtocolVersions };
    const server = new Server({ name, title, version, icons }, options);
    server.onerror = (error) => logProtocolError(log, error);
    server.setNotificationHandler('notifications/roots/list_changed', () => this.#roots.withdraw());
    server.setRequestHandler('logging/setLevel', ({ params }) => {
      this.#logLevel = params.level;
      return {};
    });
    serveTools(server, this);
    if (resources) serveResources(server, this, this.subscriptions);
    if (prompts) servePrompts(server, this);
    if (capabilities.completions) serveCompletion(server, this);
    this.era = era;
    this.#server = server;
    extension.onServer?.(server, this);
    return server;
  }

  get revision(): string {
    return this.#server?.getNegotiatedProtocolVersion() ?? '2025-11-25';
  }

  capabilitiesOf(request?: ServerContext): ClientCapabilities {
    const declared =
      this.era === 'modern' && fromEnvelope<ClientCapabilities>(request, CLIENT_CAPABILITIES_META_KEY);
    return declared || (this.#server?.getClientCapabilities() ?? {});
  }

  hostOf(request: ServerContext): Host | undefined {
    const info =
      fromEnvelope<Implementation>(request, CLIENT_INFO_META_KEY) ?? this.#server?.getClientVersion();
    return findHost(this.service.settings.client, info?.name);
  }

  budgetOf(request: ServerContext): Budget {
    const { maxResultChars, isMaxResultCharsSet } = this.service.settings;
    return createBudget(isMaxResultCharsSet ? maxResultChars : undefined, this.hostOf(request));
  }

  callerOf(request?: ServerContext, askInRounds?: Ask): Caller {
    const declaresRoots = this.capabilitiesOf(request).roots !== undefined;
    const roots: Caller['roots'] = async () => {
      const server = this.#server;
      if (this.era === 'legacy' && server && declaresRoots) {
        const options = { relatedRequestId: request?.mcpReq.id };
        return this.#roots.current(() => server.request({ method: 'roots/list' }, rootsSchema, options));
      }
      // A 2026 list must not change as a side effect of the calls that told us the roots.
      if (!askInRounds) return request?.mcpReq.method === 'resources/list' ? undefined : this.#roots.known();
      if (!declaresRoots) return undefined;
      return this.#roots.remember((await askInRounds<ListRootsResult>(inputRequired.listRoots())).roots);
    };
    return { id: this.id, subject: this.subject, declaresRoots, roots };
  }

  /**
   * A 2025 client sets one level for its session. A 2026 client names one in each request, which the SDK checks,
   * and so gets no message outside a request.
   */
  sendLog(request: ServerContext | undefined, level: LoggingLevel, data: unknown): void {
    if (this.era === 'legacy' && !reaches(level, this.#logLevel)) return;
    const logger = this.service.definition.name;
    if (request) this.#deliver(request.mcpReq.log(level, data, logger));
    else if (this.era === 'legacy') this.#deliver(this.#server?.sendLoggingMessage({ level, data, logger }));
  }

  sendListChanged(list: ListName): void {
    if (this.#notifier) this.#notifier[`${list}Changed`]();
    else this.#deliver(this.#server?.notification({ method: `notifications/${list}/list_changed` }));
  }

  async close(): Promise<void> {
    this.#onClose?.();
    await this.subscriptions.close();
  }

  async #watch(uri: string, changed: () => void, request?: ServerContext): Promise<StopWatching> {
    const { resource, address } = findResource(this.service.definition.resources ?? [], uri);
    // A resource without a watcher never changes, so the subscription holds and stays silent.
    if (!resource.watch) return () => {};
    return resource.watch(address, await this.service.dependenciesFor(this.callerOf(request)), changed);
  }

  #onRootsChanged(): void {
    void this.subscriptions.recheck();
    if (this.era === 'legacy' && this.service.definition.capabilities?.resources?.listChanged) {
      this.sendListChanged('resources');
    }
  }

  /** It is not an error when a notification misses a client that has gone. */
  #deliver(sending: Promise<void> | undefined): void {
    sending?.catch(() => this.service.log('debug', 'a notification was not delivered'));
  }
}

function capabilitiesOf<Dependencies>(definition: ServerDefinition<Dependencies>): ServerCapabilities {
  const { resources, prompts, capabilities = {} } = definition;
  const implied: ServerCapabilities = {
    tools: {},
    logging: {},
    ...(resources && { resources: { subscribe: resources.some((resource) => resource.watch) } }),
    ...(prompts && { prompts: {} }),
    ...((resources ?? prompts) && { completions: {} }),
  };
  return mergeCapabilities(implied, capabilities);
}
