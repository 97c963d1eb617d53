import type { ElicitResult, InputRequest } from '@modelcontextprotocol/server';
import { fieldsOf, type Id } from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import { misfitOf } from '../../../protocol/forms.ts';
import { featureOf, isQuestionMethod } from '../../../protocol/questions.ts';
import type { Check, Notes } from '../notes.ts';
import { answerProblem } from '../validation.ts';

const METHOD_NOT_FOUND = -32601;
const PING_PATIENCE_MS = 5000;

export function asQuestion(value: unknown): InputRequest | undefined {
  const { method, params } = fieldsOf(value);
  return isQuestionMethod(method) ? ({ method, params: fieldsOf(params) } as InputRequest) : undefined;
}

/** Judges an answer, however it travelled. */
export function judgeAnswer(notes: Notes, question: InputRequest, answer: unknown): void {
  const feature = featureOf(question);
  notes.use(feature);
  notes.judge(
    'undeclared-capability',
    !notes.declared.includes(feature) && `${feature} was answered but not declared.`,
  );
  if (!notes.isModern) notes.judge('unimplemented-capability');
  const problem = answerProblem(question.method, answer);
  notes.judge('invalid-answer', problem);
  if (!problem && feature === 'elicitation.form' && fieldsOf(answer).action === 'accept')
    notes.judge('answer-misfits-form', misfitOf(question, answer as ElicitResult));
}

interface Asked {
  method: string;
  question: InputRequest | undefined;
  at: number;
}

/** The client's replies to the requests that a server may send before 2026. */
export function checkAnswers(notes: Notes): Check {
  const asked = new Recent<Id, Asked>(1000);
  const inTasks = new Recent<unknown, InputRequest>(1000);

  return {
    serverRequest(request) {
      const { id, method, params } = request;
      const question = method === 'tasks/result' ? inTasks.get(params.taskId) : asQuestion(request);
      asked.set(id, { method, question, at: performance.now() });
    },

    answer({ id, result, error }) {
      const { method, question } = asked.take(id as Id) ?? {};
      notes.judge('unknown-response-id');
      if (!method) {
        // An error without an id is the client's word on a line that it could not read.
        if (!error || (id ?? null) !== null)
          notes.judge('unknown-response-id', `No open request has the id ${JSON.stringify(id)}.`);
      } else if (method === 'ping') {
        notes.judge('unanswered-ping', Boolean(error) && 'A ping was answered with an error.');
        if (!error) notes.use('ping');
      } else if (error) {
        const isMissing = fieldsOf(error).code === METHOD_NOT_FOUND;
        if (isMissing)
          notes.judge('unimplemented-capability', `${method} was answered with "method not found".`);
      } else if (question && fieldsOf(result).task) {
        notes.use(`tasks.requests.${method.replace('/', '.')}`);
        inTasks.set(fieldsOf(fieldsOf(result).task).taskId, question);
      } else if (question) judgeAnswer(notes, question, result);
    },

    notification(method) {
      const needed = NEEDED_BY.get(method);
      if (!needed) return;
      notes.use(needed);
      notes.judge(
        'undeclared-capability',
        !notes.declared.includes(needed) && `${method} was sent without ${needed}.`,
      );
    },

    pending(judge) {
      for (const { method, at } of asked.values()) {
        const isOverdue = method === 'ping' && performance.now() - at > PING_PATIENCE_MS;
        if (isOverdue) judge('unanswered-ping', `A ping had no answer after ${PING_PATIENCE_MS / 1000} s.`);
      }
    },
  };
}

const NEEDED_BY = new Map([
  ['notifications/roots/list_changed', 'roots.listChanged'],
  ['notifications/tasks/status', 'tasks'],
]);
