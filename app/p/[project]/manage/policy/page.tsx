import { PolicyForm } from '@/components/projects/policy-form';
import { load } from '@/lib/server/platform/http/load';
import { previewPolicy } from '@/lib/server/projects';
import { projectPage } from '../../../../props';

export const metadata = { title: 'Policy' };

export default projectPage(async ({ project }) => {
  const { policy, heldBack } = await load(previewPolicy, { project, policy: {} });
  return <PolicyForm project={project} policy={policy} heldBack={heldBack} />;
});
