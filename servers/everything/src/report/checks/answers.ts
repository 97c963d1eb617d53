import type { ElicitResult, InputRequest } from '@modelcontextprotocol/server';
import { fieldsOf, type Id } from '../../domain/messages.ts';
import { Recent } from '../../domain/recent.ts';
import { misfitOf } from '../../protocol/forms.ts';
import { featureOf, isAnswerTo, isQuestionMethod } from '../../protocol/questions.ts';
import type { Check, Notes } from '../notes.ts';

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
  if (!notes.declared.includes(feature))
    notes.find('undeclared-capability', `${feature} was answered but not declared.`);
  if (!isAnswerTo(question.method, answer)) {
    notes.find('invalid-answer', `The answer to ${question.method} is not a valid result.`);
    return;
  }
  const misfit = misfitOf(question, answer as ElicitResult);
  if (misfit) notes.find('answer-misfits-form', misfit);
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
      if (!method) {
        // An error without an id is the client's word on a line that it could not read.
        if (!error || (id ?? null) !== null)
          notes.find('unknown-response-id', `No open request has the id ${JSON.stringify(id)}.`);
      } else if (method === 'ping') {
        if (error) notes.find('unanswered-ping', 'A ping was answered with an error.');
        else notes.use('ping');
      } else if (error) {
        const isMissing = fieldsOf(error).code === METHOD_NOT_FOUND;
        if (isMissing)
          notes.find('unimplemented-capability', `${method} was answered with "method not found".`);
      } else if (question && fieldsOf(result).task) {
        notes.use(`tasks.requests.${method.replace('/', '.')}`);
        inTasks.set(fieldsOf(fieldsOf(result).task).taskId, question);
      } else if (question) judgeAnswer(notes, question, result);
    },

    notification(method) {
      const needed = NEEDED_BY.get(method);
      if (!needed) return;
      notes.use(needed);
      if (!notes.declared.includes(needed))
        notes.find('undeclared-capability', `${method} was sent without ${needed}.`);
    },

    pending(find) {
      for (const { method, at } of asked.values()) {
        const isOverdue = method === 'ping' && performance.now() - at > PING_PATIENCE_MS;
        if (isOverdue) find('unanswered-ping', `A ping had no answer after ${PING_PATIENCE_MS / 1000} s.`);
      }
    },
  };
}

const NEEDED_BY = new Map([
  ['notifications/roots/list_changed', 'roots.listChanged'],
  ['notifications/tasks/status', 'tasks'],
]);
