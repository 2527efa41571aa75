import { z } from 'zod';
import { AuditPage } from '@/components/projects/audit-page';
import { listAudit as contract } from '@/lib/core/api/audit';
import { load } from '@/lib/server/platform/http/load';
import { listAudit } from '@/lib/server/projects';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Audit log' };

const querySchema = contract.input.extend({ routine: z.stringbool().default(false) });

export default queryPage(querySchema, async (input) => {
  const { project, cursor: _cursor, limit: _limit, ...query } = input;
  return <AuditPage {...{ project, query }} log={await load(listAudit, input)} />;
});
