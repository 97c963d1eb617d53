import { READ_SCOPE, WRITE_SCOPE } from './issuer.ts';
import {
  type ClientUnderTest,
  complaintIn,
  delivers,
  type Evidence,
  failed,
  type Judgement,
  notExercised,
  passed,
  type Step,
} from './step.ts';
import { quoted } from './wording.ts';

const unlessAuthorized = ({ hasPassed }: ClientUnderTest) =>
  !hasPassed('authorization') && 'Needs the step authorization to pass.';

/** The issuer's refusal says more than the client's error, and counts even if a second try worked. */
function judged(evidence: Evidence, ifDelivered: Judgement): Judgement {
  const [problem] = evidence.issuer.problems;
  if (problem) return failed(`The issuer refused it. ${problem}`);
  const delivery = delivers(evidence);
  return delivery.outcome === 'passed' ? ifDelivered : delivery;
}

export const AUTH_STEPS: Step[] = [
  {
    name: 'authorization',
    unless: ({ client, canAuthorize }) =>
      (client.transport !== 'http' || String(client.revision) < '2025-06-18' || !canAuthorize) &&
      'Needs 2025-06-18 or later on HTTP, and a server on loopback that takes no token of its own.',
    scopes: [READ_SCOPE],
    judge: (evidence) =>
      evidence.issuer.acts.size === 0 && complaintIn(evidence)
        ? notExercised(`The client has no OAuth: it reported the 401 as ${quoted(complaintIn(evidence))}`)
        : judged(evidence, passed('It found the issuer, registered, and got a token with PKCE.')),
  },
  {
    name: 'token-refresh',
    unless: unlessAuthorized,
    scopes: [READ_SCOPE],
    begin: (_taker, { issuer }) => issuer.expireAccessTokens(),
    judge: (evidence) =>
      judged(
        evidence,
        evidence.issuer.acts.has('refreshed')
          ? passed('It refreshed the token that the server no longer took.')
          : notExercised('After a 401 the client asked its user again, and left its refresh token unused.'),
      ),
  },
  {
    name: 'more-scope',
    unless: unlessAuthorized,
    scopes: [READ_SCOPE, WRITE_SCOPE],
    judge: (evidence) =>
      judged(
        evidence,
        evidence.issuer.acts.has('authorized')
          ? passed('After a 403 it asked for the scope that it lacked.')
          : notExercised('The client had asked for every scope at the start.'),
      ),
  },
];
