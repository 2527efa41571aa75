import { serveOtlp } from '@/lib/server/live/otlp/serve-otlp';

export async function POST(
  request: Request,
  { params }: { params: Promise<{ project: string }> },
): Promise<Response> {
  return serveOtlp(request, (await params).project);
}
