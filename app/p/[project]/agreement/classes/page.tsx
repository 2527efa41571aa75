import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readQuery, type ProjectProps } from '@/app/props';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { ClassMatrix } from '@/components/agreement/class-matrix';
import { pairsHrefFor } from '@/components/agreement/pair-list';
import { getClassConfusion } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: classes' };

async function ClassesPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getClassConfusion.contract.input, props);
  const { scope, confusion } = await load(getClassConfusion, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement/classes">
      <ClassMatrix confusion={confusion} pairsHref={pairsHrefFor(input.project, scope)} />
    </AgreementFrame>
  );
}

export default heavyPage(ClassesPage);
