import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './globals.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { ReadyFlag } from '@/components/shell/ready-flag';

export const metadata: Metadata = {
  title: { default: 'Faultline', template: '%s · Faultline' },
};

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get('theme')?.value;
  return (
    <html lang="en" data-theme={theme}>
      <head>
        {/* Not in the metadata, which is absent for a moment on each navigation. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>
        {children}
        <ReadyFlag />
      </body>
    </html>
  );
}
