import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './globals.css';
import type { Metadata } from 'next';
import { cookies, headers } from 'next/headers';
import Script from 'next/script';
import type { ReactNode } from 'react';
import { EARLY_KEYS_SCRIPT } from '@/components/shell/early-keys';
import { ReadyFlag } from '@/components/shell/ready-flag';
import { RefreshOnBack } from '@/components/shell/refresh-on-back';
import { WorkingSign } from '@/components/shell/working-sign';
import { ReadingMode } from '@/components/trace/store/reading-mode';

export const metadata: Metadata = {
  title: { default: 'Faultline', template: '%s · Faultline' },
};

/** Otherwise zod tries `eval`, which the content security policy forbids and Firefox reports. */
const ZOD_WITHOUT_EVAL = '(globalThis.__zod_globalConfig ??= {}).jitless = true';

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const jar = await cookies();
  const theme = jar.get('theme')?.value;
  const nonce = (await headers()).get('x-faultline-nonce') ?? undefined;
  return (
    <html lang="en" data-theme={theme}>
      <head>
        {/* Not in the metadata, which is absent for a moment on each navigation. */}
        <link rel="icon" href="/icon.svg" />
        {/* Not async, so that it has run before anything is drawn. */}
        <script
          nonce={nonce}
          // Browsers hide a nonce from scripts, which React would report as a difference.
          suppressHydrationWarning
          dangerouslySetInnerHTML={{ __html: EARLY_KEYS_SCRIPT }}
        />
        {/* Next waits a moment for this before it starts React, which lets the browser draw first. */}
        <Script id="zod" strategy="beforeInteractive" nonce={nonce}>
          {ZOD_WITHOUT_EVAL}
        </Script>
      </head>
      <body>
        <ReadingMode cookie={jar.get('reading')?.value}>{children}</ReadingMode>
        <WorkingSign />
        <RefreshOnBack />
        <ReadyFlag />
      </body>
    </html>
  );
}
