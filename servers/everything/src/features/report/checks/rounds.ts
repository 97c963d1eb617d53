import {
  callOf,
  digest,
  type Fields,
  fieldsOf,
  hasEnvelope,
  type Id,
  type Request,
} from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import { TASKS_EXTENSION } from '../../tasks/support.ts';
import type { Check, Notes } from '../notes.ts';
import { asQuestion, judgeAnswer } from './answers.ts';

const TASKS = `extensions.${TASKS_EXTENSION}`;
const TASK_METHODS = new Set(['tasks/get', 'tasks/update', 'tasks/cancel']);

/** Answers in 2026, which come in a repeated call or in tasks/update. */
export function checkRounds(notes: Notes): Check {
  const waitingCalls = new Recent<string>(200);
  const rounds = new Recent<string, { id: Id; questions: Fields }>(200);
  const inTasks = new Recent<unknown, Fields>(200);

  const judgeAll = (questions: Fields, answers: unknown): void => {
    for (const [key, answer] of Object.entries(fieldsOf(answers))) {
      const question = asQuestion(questions[key]);
      if (question) judgeAnswer(notes, question, answer);
    }
  };

  const judgeRetry = (request: Request): void => {
    const { id, method, params } = request;
    const call = callOf(request);
    const round = rounds.get(digest(call, params.requestState));
    if (!round) {
      const how = params.requestState === undefined ? 'without its' : 'with another';
      if (waitingCalls.get(call))
        notes.judge('altered-request-state', `${method} was repeated ${how} requestState.`);
      return;
    }
    notes.use('multi-round input');
    notes.judge('altered-request-state');
    if (round.id === id && !notes.isCrowd)
      notes.judge('reused-id', `${method} was repeated under the same id.`);
    judgeAll(round.questions, params.inputResponses);
  };

  return {
    request(request) {
      const { method, params } = request;
      if (!hasEnvelope(params)) return;
      if (TASK_METHODS.has(method)) {
        notes.use(TASKS);
        notes.judge(
          'undeclared-capability',
          !notes.declared.includes(TASKS) && `${method} was sent without ${TASKS}.`,
        );
        judgeAll(inTasks.get(params.taskId) ?? {}, params.inputResponses);
      } else if ('inputResponses' in params || 'requestState' in params) judgeRetry(request);
    },

    reply({ result }, request) {
      const { resultType, inputRequests, requestState, taskId } = fieldsOf(result);
      if (inputRequests && taskId) inTasks.set(taskId, fieldsOf(inputRequests));
      if (resultType !== 'input_required') return;
      const call = callOf(request);
      const key = digest(call, requestState);
      waitingCalls.set(call, true);
      rounds.set(key, {
        id: request.id,
        questions: { ...rounds.get(key)?.questions, ...fieldsOf(inputRequests) },
      });
    },
  };
}
