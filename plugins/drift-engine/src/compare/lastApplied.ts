import { valueAt } from '../model/fieldPath';
import { type Json, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import { comparableForm, lastAppliedOf } from '../normalize/quirks';
import { type Site, pathOf } from './site';

/** What a client-side apply last sent. Few objects differ, so it is parsed on first use. */
export class LastApplied {
  private sent?: Json;

  constructor(
    private readonly live: Manifest,
    private readonly builtIn: boolean,
  ) {}

  get isPresent(): boolean {
    return this.object !== null;
  }

  valueAt(site: Site): Json | undefined {
    return valueAt(this.object, pathOf(site));
  }

  get object(): Json {
    if (this.sent === undefined) this.sent = this.parse();
    return this.sent;
  }

  private parse(): Json {
    const { apiVersion, kind } = this.live;
    const sent = lastAppliedOf(this.live);
    return isMap(sent)
      ? comparableForm({ ...sent, apiVersion, kind } as Manifest, this.builtIn)
      : null;
  }
}
