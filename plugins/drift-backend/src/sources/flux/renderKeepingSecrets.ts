import {
  type DeclaredObject,
  type HelmRequest,
  type RenderHost,
  SourceError,
} from 'backstage-plugin-drift-engine';
import type { ReleaseValues } from './helmValues';
import { type Release, renderRelease } from './renderRelease';
import { addressesOf, holdsAny, redact, withholdIfRevealing } from './secrecy';

const LONGEST_BY_CHANCE = 4;

/** Renders a release so that neither an error nor an object's name shows a value from a Secret. */
export async function renderKeepingSecrets(
  release: Release,
  chart: HelmRequest['chart'],
  { values, decoy, sensitive }: ReleaseValues,
  host: RenderHost,
): Promise<{ objects: DeclaredObject[]; version: string }> {
  const rendered = await renderRelease(release, chart, values, host).catch(
    error => {
      if (!sensitive.length || !(error instanceof SourceError)) throw error;
      // A template can quote a value in any form, so only its place is kept.
      const [template] =
        /(?<![\w./-])[\w./-]+\/templates\/[\w./-]+(:\d+)*/.exec(
          error.message,
        ) ?? [];
      const message = template
        ? `Helm cannot render ${template}. Its message is withheld, as it may quote a Secret`
        : error.message;
      throw new SourceError(redact(message, sensitive));
    },
  );
  const addresses = (objects: DeclaredObject[]) =>
    objects.flatMap(({ manifest }) => addressesOf(manifest));
  if (!addresses(rendered.objects).some(text => holdsAny(text, sensitive)))
    return rendered;

  // A user name such as `app` is often part of a name by chance. If so, other values leave it there.
  const known = await renderRelease(release, chart, decoy, host).then(
    ({ objects }) => new Set(addresses(objects)),
    () => undefined,
  );
  // Where the chart refuses other values, `1` would be found in every `v1`.
  const telling = known
    ? sensitive
    : sensitive.filter(text => text.length > LONGEST_BY_CHANCE);
  return {
    ...rendered,
    objects: rendered.objects.map(object =>
      withholdIfRevealing(object, telling, known ?? new Set()),
    ),
  };
}
