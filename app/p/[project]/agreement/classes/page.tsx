import type { ReactNode } from 'react';
import type { ProjectProps } from '@/app/props';
import { readQuery } from '@/app/read-query';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { behindFigures } from '@/components/agreement/behind';
import { ClassMatrix } from '@/components/agreement/class-matrix';
import { getClassConfusion } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: classes' };

export default async function ClassesPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getClassConfusion.contract.input, props);
  const { scope, confusion } = await load(getClassConfusion, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement/classes">
      <ClassMatrix confusion={confusion} behind={behindFigures(input.project, scope)} />
    </AgreementFrame>
  );
}
