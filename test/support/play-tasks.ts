import { afterEach, beforeEach } from 'vitest';
import { answerTask, sendTasksTo, type SendTask } from '@/lib/server/platform/tasks/define-task';

/**
 * In each test of the file, this process plays the web process, and the task process while it
 * answers a task. The list that is returned names the tasks that the test has sent.
 */
export function playTasks(): string[] {
  const sent: string[] = [];
  const send: SendTask = async (request) => {
    sent.push(request.name);
    sendTasksTo(undefined);
    const reply = await answerTask(structuredClone(request));
    sendTasksTo(send);
    return structuredClone(reply);
  };
  beforeEach(() => {
    sent.length = 0;
    sendTasksTo(send);
  });
  afterEach(() => sendTasksTo(undefined));
  return sent;
}
