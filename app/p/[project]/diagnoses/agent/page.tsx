import { ConnectAgent } from '@/components/diagnoses/connect-agent';
import { listProjectTokens } from '@/lib/server/accounts';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../../props';

export const metadata = { title: 'Your agent' };

export default projectPage(async ({ project }) => {
  const { items } = await load(listProjectTokens, { project });
  return <ConnectAgent project={project} items={items} />;
});
