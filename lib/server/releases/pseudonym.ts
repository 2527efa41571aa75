import { createHmac } from 'node:crypto';

const PSEUDONYM = /^annotator-[0-9a-f]{10}$/;

/** A reviewer key with no person in it; see `reviewerKey`. */
const DATA_SET = /^(imported|synthetic):(\\.|[^\\/])*$/;

export function isDataSet(reviewerKey: string): boolean {
  return DATA_SET.test(reviewerKey);
}

/**
 * The same in every release of a project, and of no use for linking people across projects.
 * A credit that came in with an earlier release stays as it is.
 */
export function pseudonym(secret: string, reviewerKey: string): string {
  if (isDataSet(reviewerKey) || PSEUDONYM.test(reviewerKey)) return reviewerKey;
  const digest = createHmac('sha256', secret).update(`release:${reviewerKey}`).digest('hex');
  return `annotator-${digest.slice(0, 10)}`;
}
