import { serveOtlp } from '@/lib/server/imports/live/otlp/serve-otlp';

export async function POST(
  request: Request,
  { params }: { params: Promise<{ project: string }> },
): Promise<Response> {
  return serveOtlp(request, (await params).project);
}
