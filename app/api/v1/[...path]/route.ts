import { sessionActor } from '@/lib/server/platform/auth/sessions';
import { serveApi } from '@/lib/server/platform/http/serve-api';
import { ALL_OPERATIONS } from '@/lib/server/serve/all-operations';

function handle(request: Request): Promise<Response> {
  return serveApi(ALL_OPERATIONS, request, sessionActor);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
