import { isDeepStrictEqual } from 'node:util';
import { SourceError } from '../model/errors';
import { refOf, resourceKey } from '../model/manifest';
import type { HelmRequest } from '../render/helm/renderHelm';
import type { RenderHost } from '../render/host';
import type { DeclaredObject } from '../sources/desiredState';
import type { ReleaseValues } from './helmValues';
import {
  type Release,
  type RenderedRelease,
  renderRelease,
} from './renderRelease';
import { markSecretFields } from './standIns';

const TEMPLATE = /(?<![\w./-])[\w./-]+\/templates\/[\w./-]+(:\d+)*/;

/** Renders a release, and again with stand-ins to learn which fields its Secrets go into. */
export async function renderKeepingSecrets(
  release: Release,
  chart: HelmRequest['chart'],
  { values, standIns, sensitive, integers }: ReleaseValues,
  host: RenderHost,
): Promise<RenderedRelease> {
  const render = (given: typeof values) =>
    renderRelease(release, chart, given, host, integers);
  if (isDeepStrictEqual(values, standIns)) return render(values);

  const rendered = await render(values).catch(error => {
    throw error instanceof SourceError ? withhold(error, sensitive) : error;
  });
  const twins = await render(standIns).then(
    ({ objects }) => pair(rendered.objects, objects),
    error => {
      // The chart may refuse a stand-in.
      if (error instanceof SourceError) return [];
      throw error;
    },
  );
  return {
    ...rendered,
    objects: rendered.objects.map((object, index) =>
      markSecretFields(object, twins[index], sensitive),
    ),
  };
}

/** A template can quote a value in any form, so only its place is kept. */
function withhold({ message }: SourceError, sensitive: string[]): SourceError {
  const [template] = TEMPLATE.exec(message) ?? [];
  const text = template
    ? `Helm cannot render ${template}. Its message is withheld, as it may quote a Secret`
    : message;
  return new SourceError(
    sensitive
      .flatMap(secret => [secret, JSON.stringify(secret).slice(1, -1)])
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), text),
  );
}

/** Each object's twin: the one of the same name, or else the next renamed one of its template. */
function pair(objects: DeclaredObject[], others: DeclaredObject[]) {
  const keyOf = ({ manifest }: DeclaredObject) => resourceKey(refOf(manifest));
  const byKey = new Map(others.map(other => [keyOf(other), other]));
  const keys = new Set(objects.map(keyOf));
  const renamed = others.filter(other => !keys.has(keyOf(other)));
  return objects.map(object => {
    if (byKey.has(keyOf(object))) return byKey.get(keyOf(object));
    const index = renamed.findIndex(
      ({ origin, manifest }) =>
        origin === object.origin && manifest.kind === object.manifest.kind,
    );
    return index < 0 ? undefined : renamed.splice(index, 1)[0];
  });
}
