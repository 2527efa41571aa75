import type { FailureClass, Taxonomy } from './taxonomy';

type Row = [name: string, description: string, mapsTo?: string];

function classes(rows: Row[], group?: string): FailureClass[] {
  return rows.map(([name, description, mapsTo]) => ({
    id: name.toLowerCase().replace(/[^a-z]+/g, '-'),
    name,
    description,
    ...(group && { group }),
    ...(mapsTo && { mapsTo }),
  }));
}

export const DEFAULT_TAXONOMY: Taxonomy = {
  id: 'default',
  name: 'Faultline',
  classes: classes([
    ['Tool format', 'The right idea in a malformed call: wrong name, syntax or argument shape.'],
    ['Planning', 'The wrong approach, order or tool, or a required step left out.'],
    ['State management', 'Lost track of, or misread, something the run had already established.'],
    ['Environment-induced', 'A tool, site or sandbox misbehaved and no sound action got past it.'],
    ['Factuality', 'Stated or used something that nothing in the run supports.'],
    ['Deliverable', 'The work was done, but the answer was incomplete or in the wrong form.'],
    ['Task specification', 'The task was ambiguous, contradictory or impossible as given.'],
    ['Grader', 'The run did what was asked and the check marked it wrong.'],
  ]),
};

/** Class names are TRAIL's (Patronus AI). The descriptions and the mapping are Faultline's. */
export const TRAIL_TAXONOMY: Taxonomy = {
  id: 'trail',
  name: 'TRAIL',
  classes: [
    ...classes(
      [
        ['Language-only', 'An invented statement, with no tool involved.', 'factuality'],
        ['Tool-related', 'An invented tool, call or tool result.', 'factuality'],
        [
          'Poor information retrieval',
          'Fetched material that does not serve the task.',
          'planning',
        ],
        ['Tool output misinterpretation', 'Read a result wrongly.', 'state-management'],
        ['Incorrect memory usage', 'Recalled earlier content wrongly.', 'state-management'],
        ['Incorrect problem identification', 'Set out to solve the wrong problem.', 'planning'],
        ['Tool selection errors', 'Chose a tool unsuited to the step.', 'planning'],
        ['Formatting errors', 'Code or output in a form that cannot be used.', 'tool-format'],
        ['Instruction non-compliance', 'Did other than it was told.', 'deliverable'],
      ],
      'Reasoning',
    ),
    ...classes(
      [
        ['Tool definition issues', 'A tool is described wrongly.', 'environment-induced'],
        ['Environment setup errors', 'The sandbox lacks something.', 'environment-induced'],
        ['Rate limiting', 'A service refused for too many requests.', 'environment-induced'],
        ['Authentication errors', 'A service refused the credentials.', 'environment-induced'],
        ['Service errors', 'A service failed on its own side.', 'environment-induced'],
        ['Resource not found', 'A page or file was missing.', 'environment-induced'],
        ['Resource exhaustion', 'Memory or another quota ran out.', 'environment-induced'],
        ['Timeout issues', 'An operation ran out of time.', 'environment-induced'],
      ],
      'System execution',
    ),
    ...classes(
      [
        ['Context handling failures', 'Dropped context that it needed.', 'state-management'],
        ['Resource abuse', 'Repeated calls that gained nothing.', 'planning'],
        ['Goal deviation', 'Drifted from the task or its own plan.', 'planning'],
        ['Task orchestration', 'Split or handed over the work badly.', 'planning'],
      ],
      'Planning and coordination',
    ),
  ],
};

/** Class names are AgentRx's (Microsoft). The descriptions and the mapping are Faultline's. */
export const AGENTRX_TAXONOMY: Taxonomy = {
  id: 'agentrx',
  name: 'AgentRx',
  classes: classes([
    ['Instruction or plan adherence failure', 'Skipped or added to a required step.', 'planning'],
    ['Invention of new information', 'Used a fact found nowhere in the run.', 'factuality'],
    ['Invalid invocation', 'Made a call that the tool cannot accept.', 'tool-format'],
    ['Misinterpretation of tool output', 'Read a result wrongly.', 'state-management'],
    ['Intent-plan misalignment', 'Planned for something the user did not want.', 'planning'],
    ['Underspecified user intent', 'The user left out a needed detail.', 'task-specification'],
    ['Intent not supported', 'No tool could do what was asked.', 'task-specification'],
    ['Guardrails triggered', 'A safety or access rule blocked the way.', 'environment-induced'],
    ['System failure', 'A tool or connection broke.', 'environment-induced'],
    ['Inconclusive', 'None of the other classes fits.'],
  ]),
};

export const TAXONOMY_PRESETS: Taxonomy[] = [DEFAULT_TAXONOMY, TRAIL_TAXONOMY, AGENTRX_TAXONOMY];
