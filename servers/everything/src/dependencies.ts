import type { RequestStateCodec, ServerContext } from '@modelcontextprotocol/server';
import type { Walks } from './check/walks.ts';
import type { DownloadLimits } from './domain/download.ts';
import type { Peer } from './protocol/peer.ts';
import type { SignedAnswers } from './protocol/questions.ts';
import type { Conversation } from './report/conversation.ts';
import type { Report } from './report/format.ts';

export interface Dependencies {
  /** What belongs to the calling client. */
  peer: Peer;
  /** Already masked, unless the operator chose otherwise. */
  environment: Record<string, string | undefined>;
  downloadLimits: DownloadLimits;
  stateCodec: () => RequestStateCodec<SignedAnswers>;
  /** The report on the client that sent `request`, or on every client. */
  report(request?: ServerContext): Report;
  conversationOf(request: ServerContext): Conversation;
  /** The check, which is loaded when a client first asks for it. */
  walks(): Promise<Walks>;
}
