import type { ApiClient } from '@/test/support/api-client';

interface Page {
  /** Under the project's address. */
  path: string;
  /** Text that the page holds when it has worked. */
  proof: string;
}

/** A lead's pages. */
export const PAGES = {
  dashboard: { path: 'dashboard', proof: 'Corpus by model' },
  shares: { path: 'insights/shares', proof: 'Shares' },
  failureModes: { path: 'insights', proof: 'Fix this first' },
  failuresInNoMode: { path: 'insights/modes/none', proof: 'Next page' },
  agreement: { path: 'agreement', proof: 'All figures' },
  agreementByLength: { path: 'agreement/breakdown?by=length', proof: 'Agreement by run length' },
  agreementByPair: { path: 'agreement/breakdown?by=pair', proof: 'Agreement by pair' },
  agreementByClass: { path: 'agreement/breakdown?by=class', proof: 'Agreement by failure class' },
  classMatrix: { path: 'agreement/classes', proof: 'Confusion matrix' },
  reviewers: { path: 'agreement/reviewers', proof: 'Agreement by reviewer' },
  runsBehindFigure: { path: 'agreement/runs?aspect=step', proof: 'Disagreements come first' },
  starts: { path: 'insights/start', proof: 'By position' },
  tasks: { path: 'insights/tasks', proof: 'Tasks by trials' },
  versions: { path: 'insights/versions', proof: 'Task by task' },
  runs: { path: 'runs', proof: 'Next page' },
  runsFiltered: { path: 'runs?state=agreed&class=planning&sort=longest', proof: 'Select run' },
  searchRare: { path: 'runs?q=order_4821', proof: '</mark>' },
  searchCommon: { path: 'runs?q=looks', proof: '</mark>' },
  // Every run holds this phrase, so the index rules out none and each is read.
  searchCommonPhrase: { path: 'runs?q=%22looks+up%22', proof: '</mark>' },
  auditLog: { path: 'manage/audit', proof: 'created the project' },
} satisfies Record<string, Page>;

/** Loads a page to the last byte of its HTML. */
export async function openPage(
  { url, cookie }: ApiClient,
  project: string,
  { path, proof }: Page,
): Promise<void> {
  const response = await fetch(`${url}/p/${project}/${path}`, { headers: { cookie } });
  if (!(await response.text()).includes(proof) || !response.ok) {
    throw new Error(`${path} answered ${response.status} without "${proof}".`);
  }
}
