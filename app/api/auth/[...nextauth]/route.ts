import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions, returnAfterFailure } from '@/lib/server/accounts/sign-in';
import { errorResponse } from '@/lib/server/platform/http/responses';

async function handle(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  const failures: unknown[] = [];
  const options = authOptions((error) => void failures.push(error));
  const response: Response = await NextAuth(request, context, options);
  await returnAfterFailure(request.nextUrl, response);
  return failures.length > 0 ? errorResponse(failures[0]) : response;
}

export { handle as GET, handle as POST };
