import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readQuery, type ProjectProps } from '@/app/props';
import { PairList } from '@/components/agreement/pair-list';
import { listAgreementPairs } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: runs' };

async function PairsPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(listAgreementPairs.contract.input.omit({ limit: true }), props);
  const { project, ...selection } = input;
  const list = await load(listAgreementPairs, { ...input, limit: 100 });
  return <PairList project={project} selection={selection} list={list} />;
}

export default heavyPage(PairsPage);
