import { NextResponse, type NextRequest } from 'next/server';

/** Nothing loads from another origin, so nothing in a trace can make the browser request a URL. */
function contentSecurityPolicy(nonce: string): string {
  const development = process.env.NODE_ENV === 'development';
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ''}`,
    // Virtual lists, dialogs and plots place things with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  // Next takes its scripts' nonce from this request header.
  headers.set('Content-Security-Policy', policy);
  headers.set('x-faultline-nonce', nonce);
  headers.set('x-faultline-path', request.nextUrl.pathname + request.nextUrl.search);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('Content-Security-Policy', policy);
  return response;
}

// Next cuts the body of a matched request at 10 MB without a word, so the API stays out.
export const config = { matcher: '/((?!api/|_next/|icon.svg).*)' };
