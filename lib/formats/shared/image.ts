import type { PartDraft } from '../format';

/** The image that a data URL holds. Any other URL or path is only named, and never requested. */
export function imagePart(url: string): PartDraft {
  const header = /^data:[^,]{0,200};base64,/i.exec(url);
  return header ? base64Image(url.slice(header[0].length)) : { type: 'image', ref: url };
}

export function base64Image(data: string): PartDraft {
  return { type: 'image', bytes: Buffer.from(data, 'base64') };
}

/** The type of a raster image, by its signature. SVG is left out because it can hold script. */
export function imageType(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  if (start.startsWith('\x89PNG\r\n\x1a\n')) return 'image/png';
  if (start.startsWith('\xff\xd8\xff')) return 'image/jpeg';
  if (/^GIF8[79]a/.test(start)) return 'image/gif';
  return start.startsWith('RIFF') && start.endsWith('WEBP') ? 'image/webp' : undefined;
}
