/** Every check and value within a check. An embedded JSON Schema is no part of the language. */
export function* nodesOf(node: unknown): Generator<object> {
  if (typeof node !== 'object' || node === null) return;
  yield node;
  for (const [key, inner] of Object.entries(node)) if (key !== 'schema') yield* nodesOf(inner);
}
