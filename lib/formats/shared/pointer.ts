import { asNumber, asText, fieldsOf, isObject, textAt } from './values';

interface Point {
  x: number;
  y: number;
}

const MOUSE_CALL = /\bpyautogui\.(moveTo|mouseDown|\w*[cC]lick)\(([^()]*)\)/g;

/** Values below 1 are shares of a screen whose size is not recorded. */
function pointOf(left: unknown, top: unknown): Point | undefined {
  const [x, y] = [asNumber(left), asNumber(top)];
  if (x === undefined || y === undefined || x < 0 || y < 0) return undefined;
  return x < 1 && y < 1 && x + y > 0 ? undefined : { x, y };
}

function scriptClick(script: string): Point | undefined {
  let moved: Point | undefined;
  for (const [, name, list = ''] of script.replace(/^\s*#.*$/gm, '').matchAll(MOUSE_CALL)) {
    const given = list.split(',').map((each) => each.split('=').map((word) => word.trim()));
    const argument = (key: string, place: number) =>
      given.find((each) => each.length > 1 && each[0] === key)?.[1] ??
      (given[place]?.length === 1 ? given[place][0] : undefined);
    const [x, y] = [argument('x', 0), argument('y', 1)];
    if (name !== 'moveTo') return x || y ? pointOf(x, y) : moved;
    moved = pointOf(x, y);
  }
  return undefined;
}

/**
 * Where a pyautogui script or a computer-use action clicks first. Only that click is sure to be on
 * the screen that the agent last saw.
 */
export function firstClick(action: unknown): Point | undefined {
  if (!isObject(action)) return scriptClick(asText(action));
  const script = textAt(action, 'command', 'action');
  const body = fieldsOf(action.input ?? action.parameters ?? action);
  const kind = textAt(body, 'action', 'type') ?? textAt(action, 'action_type');
  const [x, y]: unknown[] = Array.isArray(body.coordinate) ? body.coordinate : [body.x, body.y];
  // A harness that rescales the model's coordinates writes the screen's into its script.
  return scriptClick(script ?? '') ?? (/click/i.test(kind ?? '') ? pointOf(x, y) : undefined);
}
