/** A short support chat in OpenAI's message format: five steps, with one call. */
export function chatMessages(order: string | number = 4821) {
  const call = { name: 'get_order', arguments: `{"id": "${order}"}` };
  return [
    { role: 'system', content: '# Retail agent policy\nCheck an order before refunding it.' },
    { role: 'user', content: `Where is order ${order}?` },
    { role: 'assistant', content: null, tool_calls: [{ id: 'call_1', function: call }] },
    { role: 'tool', tool_call_id: 'call_1', content: 'Error: order not found' },
    { role: 'assistant', content: 'It was delivered on Monday.' },
  ];
}

export function chatRun(id: string, fields: object = {}) {
  return { id, messages: chatMessages(id), ...fields };
}

export function tauRun(taskId: number, fields: object = {}) {
  return { task_id: taskId, trial: 0, reward: 0, traj: chatMessages(taskId), ...fields };
}

export function whoAndWhenRun(fields: object = {}) {
  return {
    history: [
      { role: 'human', content: 'Which ferry leaves first?' },
      { role: 'Orchestrator (thought)', content: 'The timetable will say.' },
      { role: 'WebSurfer', content: 'I opened the winter timetable.' },
      { role: 'Orchestrator (-> WebSurfer)', content: 'That is enough: 07:10.' },
    ],
    question: 'Which ferry leaves first?',
    question_ID: 'question-1',
    ground_truth: '06:40',
    is_corrected: false,
    mistake_step: '2',
    mistake_agent: 'WebSurfer',
    mistake_reason: 'It used the wrong season.',
    ...fields,
  };
}

export function agentRxLabel(id: string | number, step: number, agent = 'Assistant') {
  const failure = {
    failure_id: 1,
    step_number: step,
    failure_category: 'Misinterpretation of Tool Output',
    failed_agent: agent,
    step_reason: 'It misread the result.',
  };
  return { trajectory_id: id, failures: [failure], root_cause: { failure_id: 1 } };
}
