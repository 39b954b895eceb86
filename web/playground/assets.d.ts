// The imports that web/build has the bundler fill in.

declare module '*.tks' {
  const text: string;
  export default text;
}

declare module '*.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module 'worker-source' {
  const text: string;
  export default text;
}

/** The functions are those of engine/engine.h. */
declare module 'playground-engine' {
  export default function createEngine(module: { texts: Uint8Array[]; sink: object }): Promise<{
    _project_clear(): void;
    _project_add_file(): void;
    _project_complete(file: number, offset: number): void;
    _game_reset(isAdventure: boolean, isTouch: boolean): void;
    _game_edit(revision: number, restarts: boolean): number;
    _game_press_key(key: number): void;
    _game_advance(ms: number, held: number, pressed: number, x: number, y: number): number;
    _game_seek(frame: number): void;
    _game_pick(option: number): void;
    _game_skip(): void;
    _game_describe(): void;
  }>;
}
