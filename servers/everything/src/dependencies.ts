import type { RequestStateCodec } from '@modelcontextprotocol/server';
import type { DownloadLimits } from './domain/download.ts';
import type { Peer } from './protocol/peer.ts';
import type { SignedAnswers } from './protocol/questions.ts';

export interface Dependencies {
  /** What belongs to the calling client. */
  peer: Peer;
  /** Already masked, unless the operator chose otherwise. */
  environment: Record<string, string | undefined>;
  downloadLimits: DownloadLimits;
  stateCodec: () => RequestStateCodec<SignedAnswers>;
}
