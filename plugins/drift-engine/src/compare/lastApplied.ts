import { valueAt } from '../model/fieldPath';
import { type Json, getString, isMap, parseJson } from '../model/json';
import type { Manifest } from '../model/manifest';
import { LAST_APPLIED, comparableForm } from '../normalize/quirks';
import { type Site, pathOf } from './site';

/** What a client-side apply last sent. Few objects differ, so it is parsed on first use. */
export class LastApplied {
  private sent?: Json;

  constructor(
    private readonly live: Manifest,
    private readonly builtIn: boolean,
  ) {}

  get isPresent(): boolean {
    return this.read() !== null;
  }

  valueAt(site: Site): Json | undefined {
    return valueAt(this.read(), pathOf(site));
  }

  private read(): Json {
    if (this.sent === undefined) this.sent = this.parse();
    return this.sent;
  }

  private parse(): Json {
    const { apiVersion, kind, metadata } = this.live;
    try {
      const sent = parseJson(
        getString(metadata, 'annotations', LAST_APPLIED) ?? 'null',
      );
      return isMap(sent)
        ? comparableForm(
            { ...sent, apiVersion, kind } as Manifest,
            this.builtIn,
          )
        : null;
    } catch {
      // Anyone can overwrite the annotation; then it is no evidence.
      return null;
    }
  }
}
