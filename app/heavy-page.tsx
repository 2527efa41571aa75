import { setTimeout as sleep } from 'node:timers/promises';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { SentLater } from '@/components/shell/sent-later';
import { Notice } from '@/components/ui/status';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from './props';

const PATIENCE_MS = 1000;

type Page<Props> = (props: Props) => ReactNode | Promise<ReactNode>;

/**
 * A page of figures, which can take long. A browser that has waited a second for it is sent the frame
 * and a sign, and the rest when it is ready. The status leaves with the frame, so someone who may be
 * refused waits for the whole page. So does a script, and a navigation within the app.
 */
export function heavyPage<Props extends ProjectProps>(draw: Page<Props>): Page<Props> {
  return async (props) => {
    const { roles, changing } = await load(getProject, { project: (await props.params).project });
    if (!can(roles, 'readLabels')) return draw(props);
    const opensInBrowser = (await headers()).get('accept')?.includes('text/html');
    const page = Promise.resolve(draw(props));
    const ready = page.then(() => false);
    const late = await (opensInBrowser ? Promise.race([ready, sleep(PATIENCE_MS, true)]) : ready);
    return (
      <>
        {changing && (
          <Notice tone="warn" className="rounded-none text-center">
            A change to this project has reached only some of its runs. Reload in a moment for
            figures that you can quote.
          </Notice>
        )}
        <SentLater late={late}>{late ? page : await page}</SentLater>
      </>
    );
  };
}
