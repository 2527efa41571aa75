import { ALL_OPERATIONS } from '@/lib/server/all-operations';
import { sessionActor } from '@/lib/server/platform/auth/session-actor';
import { serveApi } from '@/lib/server/platform/http/serve-api';

function handle(request: Request): Promise<Response> {
  return serveApi(ALL_OPERATIONS, request, sessionActor);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
