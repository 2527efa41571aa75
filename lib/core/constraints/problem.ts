export const MOST_CONSTRAINTS_LENGTH = 200_000;

/** Why a constraints file was refused. Lines and columns count from 1. */
export type ConstraintProblem = { line: number; column: number; cause: string };

export function problemLine({ line, column, cause }: ConstraintProblem): string {
  return `line ${line}, column ${column}: ${cause}`;
}
