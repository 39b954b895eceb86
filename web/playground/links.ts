// A project as the fragment of a link, which no server sees.
import type { Project } from './types';

export const SHARED = 'script=';

const MAX_BYTES = 1 << 20;
const MAX_FILES = 32;

export async function fragmentOf(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(project)]);
  if (json.size > MAX_BYTES) throw new Error('a link can hold at most 1 MiB of script');
  const packed = json.stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return SHARED + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Throws unless the value is a project. Nothing else in it is kept. */
export function checkProject(value: unknown): Project {
  const { files, isAdventure } = (value ?? {}) as Record<string, unknown>;
  if (!Array.isArray(files) || files.length < 1 || files.length > MAX_FILES) {
    throw new Error(`it must have 1 to ${MAX_FILES} files`);
  }
  if (new Set(files.map((file) => file?.name)).size < files.length) {
    throw new Error('two files in it have one name');
  }
  return {
    isAdventure: isAdventure === true,
    files: files.map((file) => {
      const { name, text } = file ?? {};
      if (
        typeof name !== 'string' ||
        !/^[\w-]{1,60}\.tks$/.test(name) ||
        typeof text !== 'string'
      ) {
        throw new Error('a file in it is not a script');
      }
      return { name, text };
    }),
  };
}

export async function projectOf(fragment: string): Promise<Project> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error();
      output.enqueue(chunk);
    },
  });
  let value: unknown;
  try {
    const base64 = fragment.slice(SHARED.length).replaceAll('-', '+').replaceAll('_', '/');
    const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
    const bytes = packed.stream().pipeThrough(new DecompressionStream('deflate'));
    value = await new Response(bytes.pipeThrough(limit)).json();
  } catch {
    throw new Error(size > MAX_BYTES ? 'it holds more than 1 MiB' : 'it is cut short or damaged');
  }
  return checkProject(value);
}
