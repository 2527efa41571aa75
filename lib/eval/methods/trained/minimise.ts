/** Returns the loss at `point`, and adds its gradient to `gradient`, which starts at zero. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

const MEMORY = 6;
const MOST_ROUNDS = 40;
const TOLERANCE = 3e-4;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Adds a multiple of `other` to `vector`, in place. */
function addScaled(vector: Float64Array, factor: number, other: Float64Array): Float64Array {
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] ?? 0) + factor * (other[i] ?? 0);
  return vector;
}

type Change = { pointChange: Float64Array; gradientChange: Float64Array; curvature: number };

function direction(gradient: Float64Array, history: Change[]): Float64Array {
  const rest = gradient.slice();
  const shares = history.toReversed().map(({ pointChange, gradientChange, curvature }) => {
    const share = dot(pointChange, rest) / curvature;
    addScaled(rest, -share, gradientChange);
    return share;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / dot(last.gradientChange, last.gradientChange)
    : 1 / Math.sqrt(dot(rest, rest));
  const result = addScaled(new Float64Array(rest.length), scale, rest);
  for (const { pointChange, gradientChange, curvature } of history) {
    addScaled(result, (shares.pop() ?? 0) - dot(gradientChange, result) / curvature, pointChange);
  }
  return result;
}

/** L-BFGS with backtracking, for a convex loss with an L2 penalty. */
export function minimise(objective: Objective, penalty: number, start: Float64Array): Float64Array {
  const measure = (point: Float64Array) => {
    const gradient = new Float64Array(point.length);
    const loss = objective(point, gradient) + (penalty * dot(point, point)) / 2;
    return { point, loss, gradient: addScaled(gradient, penalty, point) };
  };
  const history: Change[] = [];
  let here = measure(start);
  const firstLoss = here.loss;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const uphill = direction(here.gradient, history);
    const slope = dot(uphill, here.gradient);
    if (!(slope > 1e-12)) break;
    let next = here;
    for (let size = 1; size > 1e-6; size /= 3) {
      const tried = measure(addScaled(here.point.slice(), -size, uphill));
      if (!(tried.loss <= here.loss - 1e-4 * size * slope)) continue;
      next = tried;
      break;
    }
    const pointChange = addScaled(next.point.slice(), -1, here.point);
    const gradientChange = addScaled(next.gradient.slice(), -1, here.gradient);
    if (
      history.push({ pointChange, gradientChange, curvature: dot(pointChange, gradientChange) }) >
      MEMORY
    )
      history.shift();
    const settled = here.loss - next.loss <= TOLERANCE * firstLoss;
    here = next;
    if (settled) break;
  }
  return here.point;
}
