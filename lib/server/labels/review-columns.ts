import type { Draft } from '@/lib/core/labels/answer';
import { json, type Prisma } from '../platform/db';

interface ReviewColumns {
  answer: Prisma.InputJsonValue;
  verdict: string | null;
  steps: number[];
  failureClass: string | null;
  taxonomy: string | null;
}

/** A review's answer, with the columns that repeat parts of it for queries. */
export function reviewColumns(answer: Draft): ReviewColumns {
  return {
    answer: json(answer),
    verdict: answer.verdict,
    steps: answer.steps,
    failureClass: answer.failureClass ?? null,
    taxonomy: answer.taxonomy ?? null,
  };
}
