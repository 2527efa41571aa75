import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/top-bar';

interface SignInFrameProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages for signing in, joining and resetting a password. */
export function SignInFrame({ title, description, footer, children }: SignInFrameProps): ReactNode {
  return (
    <main className="mx-auto flex w-full max-w-sm flex-col gap-5 px-4 pt-[14vh] pb-10">
      <p className="flex items-center gap-2 text-base font-semibold">
        <Logo /> Faultline
      </p>
      <div className="flex flex-col gap-4 rounded-lg border bg-surface p-6">
        <div>
          <h1 className="text-lg font-semibold wrap-anywhere">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="text-xs text-muted">{footer}</p>}
    </main>
  );
}
