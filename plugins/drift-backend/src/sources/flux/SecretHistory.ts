const MOST_CHARACTERS_EACH = 2 ** 20;
const MOST_CHARACTERS = 2 ** 25;
// Stands for what a text costs beside its characters.
const OVERHEAD = 64;

/** Values that Secrets have held. A live object keeps one until Flux applies again. */
export class SecretHistory {
  /** The key used longest ago comes first; of its values, the newest. */
  private readonly entries = new Map<
    string,
    { values: string[]; size: number }
  >();
  private size = 0;

  /** Gives `current`, and as many earlier values under `key` as there is room for. */
  remember(key: string, current: string[]): string[] {
    const present = new Set(current);
    const values = [...present];
    let size = values.reduce((sum, text) => sum + text.length + OVERHEAD, 0);
    const limit = size + MOST_CHARACTERS_EACH;
    for (const text of this.entries.get(key)?.values ?? []) {
      if (present.has(text) || size + text.length + OVERHEAD > limit) continue;
      values.push(text);
      size += text.length + OVERHEAD;
    }
    this.forget(key);
    if (values.length) this.entries.set(key, { values, size });
    this.size += size;
    for (const oldest of this.entries.keys()) {
      if (this.size <= MOST_CHARACTERS) break;
      this.forget(oldest);
    }
    return values;
  }

  private forget(key: string): void {
    this.size -= this.entries.get(key)?.size ?? 0;
    this.entries.delete(key);
  }
}
