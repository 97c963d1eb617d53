// The scorecard and the verdict, from the events. The text, the page, JUnit and the exit status only show these.
import { type CheckEvent, NOT_REACHED, type Outcome, type Report, type Row, titleOf } from '../format.ts';
import { RULE_NAMES, RULES } from '../rules.ts';
import { addressOf } from '../sections.ts';
import { FAULT_STEPS } from './fault-steps.ts';
import { STEP_SECTIONS, type StepName } from './step-sections.ts';
import { STEPS } from './steps.ts';

type Ending = Omit<CheckEvent, 'step' | 'outcome' | 'detail'> & Pick<Row, 'outcome' | 'detail'>;

/** A row has the first of these that any client earned. */
const WORST_FIRST: Outcome[] = ['failed', 'incomplete', 'accepted', 'passed', 'not-exercised'];
const MAX_DETAILS = 5;

export function score(report: Report, events: readonly CheckEvent[], skipped: ReadonlySet<string>): Report {
  const rules = RULE_NAMES.map((name) => ruleRow(report, name, skipped));
  const checks = [...new Set(events.flatMap(({ check }) => check ?? []))];
  const revision = report.clients.at(-1)?.revision;
  const isOneClient = new Set(events.flatMap(({ client }) => client ?? [])).size < 2;
  const row = (name: StepName, endings: Ending[]): Row => {
    const outcome = WORST_FIRST.find((one) => endings.some((ending) => ending.outcome === one)) as Outcome;
    const worst = endings.filter((ending) => ending.outcome === outcome);
    const isGood = outcome === 'passed' || outcome === 'not-exercised';
    const details = (isGood ? worst.slice(-1) : worst).map(({ client, detail }) =>
      client && !isOneClient && !isGood ? `${client}: ${detail}` : detail,
    );
    return {
      group: FAULT_STEPS.some((step) => step.name === name) ? 'fault' : 'feature',
      name,
      outcome,
      detail: [...new Set(details)].slice(0, MAX_DETAILS).join(' '),
      ...(!isGood && { spec: addressOf(STEP_SECTIONS[name], worst[0]?.revision ?? revision) }),
    };
  };

  const steps = STEPS.map(({ name, rule }) => {
    const endings = endingsOf(events, name, checks.length > 0 ? checks : [undefined]);
    // A step that tests a rule stands or falls with it, also when the rule is broken only after the step.
    const broken = rules.find((other) => other.name === rule && other.spec);
    const wasTaken = endings.some(({ outcome }) => outcome === 'passed');
    return row(name, broken && wasTaken ? [...endings, broken] : endings);
  });
  const hasExit = events.some(({ step }) => step === 'exit');
  const connection = connectionEndings(report, events);
  if (report.verdict === 'failed' && !rules.some(({ outcome }) => outcome === 'failed'))
    connection.push({ outcome: 'failed', detail: 'A client that the report no longer shows broke a rule.' });
  const scorecard = [
    row('connection', connection),
    ...steps,
    ...(hasExit ? [row('exit', endingsOf(events, 'exit', [undefined]))] : []),
    ...rules,
  ];
  const has = (outcome: Outcome) => scorecard.some((one) => one.outcome === outcome);
  return {
    ...report,
    verdict: has('failed') ? 'failed' : has('incomplete') ? 'incomplete' : 'passed',
    scorecard,
  };
}

/** How a step ended in each check. One that has not ended is incomplete. */
function endingsOf(events: readonly CheckEvent[], step: StepName, checks: (string | undefined)[]): Ending[] {
  const latest = new Map(events.filter((event) => event.step === step).map((event) => [event.check, event]));
  return checks.map((check) => ({ outcome: 'incomplete', detail: NOT_REACHED, ...latest.get(check) }));
}

function connectionEndings({ clients, unfinished = [] }: Report, events: readonly CheckEvent[]): Ending[] {
  const hasAgreed = clients.some(({ revision }) => revision);
  const endings: Ending[] = [
    ...unfinished.map((detail) => ({ outcome: 'incomplete', detail }) as const),
    ...events.filter(({ step }) => step === 'connection'),
  ];
  if (endings.length > 0) return endings;
  return hasAgreed
    ? [{ outcome: 'passed', detail: "It agreed on a revision, and left none of the server's requests open." }]
    : [{ outcome: 'incomplete', detail: 'No client agreed on a revision.' }];
}

function ruleRow({ clients }: Report, name: (typeof RULE_NAMES)[number], skipped: ReadonlySet<string>): Row {
  const row = { group: 'rule', name, detail: RULES[name].summary } as const;
  const findings = clients.flatMap((client) =>
    client.findings.filter(({ rule }) => rule === name).map((finding) => ({ client, ...finding })),
  );
  const [first] = findings;
  if (!first) {
    const isTested = clients.some(({ rules }) => rules?.passed.includes(name));
    return { ...row, outcome: isTested ? 'passed' : 'not-exercised' };
  }
  const by = new Set(clients.map(titleOf)).size > 1 && new Set(findings.map(({ client }) => titleOf(client)));
  return {
    ...row,
    outcome: skipped.has(name) ? 'accepted' : 'failed',
    detail: `${by ? `${[...by].slice(0, MAX_DETAILS).join(', ')}: ` : ''}${first.examples[0]} ${first.summary}`,
    spec: first.spec,
  };
}
