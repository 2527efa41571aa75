/** A harness's standing instructions end within this many characters. */
const PREAMBLE_LENGTH = 2000;
const NAME = '(?:task|question|issue|problem|request|query|goal|objective)';
const TAGGED = new RegExp(
  `<((?:user_|pr_)?${NAME}(?:_description|_statement)?|pr_description)>([^]*?)(?:</\\1>|$)`,
  'i',
);
/** "Here is the task:", "## Question" or "Solve the following issue:", at the start of a line. */
const ANNOUNCED = new RegExp(
  `^(?:#{1,6} ${NAME}:?\\s*$|\\**(?:(?:Here is|Here's|This is) (?:the|your) |Your |New |` +
    `(?:\\w+ ){1,3}the following )?${NAME}(?: is)?:\\**)`,
  'im',
);
/** Standing instructions address the model. A task that opens otherwise is already under way. */
const INSTRUCTIONS = /^\s*(?:You\b|Your\b|Below\b|Answer\b|Solve\b|Please (?:answer|solve)\b|<)/i;

/** A task from where it says what is wanted, past the instructions that every task of a set shares. */
export function taskGist(task: string): string {
  const opening = task.slice(0, PREAMBLE_LENGTH);
  const tagged = TAGGED.exec(task);
  if (tagged && tagged.index < PREAMBLE_LENGTH && tagged[2]?.trim()) return tagged[2].trim();
  const heading = ANNOUNCED.exec(opening);
  if (!heading || (heading.index > 0 && !INSTRUCTIONS.test(opening))) return task.trim();
  return task.slice(heading.index + heading[0].length).trim() || task.trim();
}
