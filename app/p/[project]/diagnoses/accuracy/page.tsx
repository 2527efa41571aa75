import { heavyPage } from '@/app/heavy-page';
import { AccuracyPage } from '@/components/judges/accuracy-page';
import { getAccuracy } from '@/lib/server/diagnosis';
import { load } from '@/lib/server/platform/http/load';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Accuracy of methods' };

const page = queryPage(getAccuracy.contract.input, async (input) => {
  return <AccuracyPage project={input.project} {...await load(getAccuracy, input)} />;
});

export default heavyPage(page);
