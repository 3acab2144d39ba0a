import { isMap as isMapNode, isScalar, isSeq, visit } from 'yaml';
import type { Inspection } from '../check/Inspection';
import type { Plan } from '../check/plan';
import { findCredentials } from '../credentials/findCredentials';
import { entriesOfSecret, spellingsOf } from '../credentials/KnownSecrets';
import { credentialNamed, isCredentialFlag } from '../credentials/names';
import type { Span } from '../credentials/spans';
import { type FieldPath } from '../model/fieldPath';
import { type Json, leavesOf } from '../model/json';
import { type ResourceRef, groupKindOf } from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import { YamlFile } from './YamlFile';

// Shorter values of Secrets, such as `admin` or `5432`, turn up elsewhere by chance.
const SHORTEST_TELLING = 10;
const SHORTEST_SOUGHT = 4;

/** Knows the values of one target that may be neither written to Git nor shown. */
export class Secrecy {
  private readonly texts: string[];

  constructor(
    private readonly inspection: Inspection,
    private readonly plan: Plan,
  ) {
    const hidden = plan.objects.flatMap(object =>
      [object.manifest, inspection.live(object) ?? []].flat().flatMap(side => {
        if (groupKindOf(side) === 'Secret')
          return entriesOfSecret(side).map(([, value]) => value);
        const form = comparableForm(side, true);
        const mask = inspection.maskOf(plan, object.resource, [form]);
        return leavesOf(mask.reveal([], form).hidden);
      }),
    );
    this.texts = [...new Set([...hidden, ...(plan.source.sensitive ?? [])])]
      .flatMap(spellingsOf)
      .flatMap(text => text.split('\n'))
      .map(line => line.trim())
      .filter(Boolean);
  }

  /** Whether a value that is to be part of `object` must stay out of Git. */
  forbids(
    resource: ResourceRef,
    object: Json,
    path: FieldPath,
    value: Json | undefined,
  ): boolean {
    const mask = this.inspection.maskOf(this.plan, resource, [object]);
    return (
      mask.reveal(path, value).masked ||
      leavesOf(value).some(leaf => this.isRepeatedBy('', leaf))
    );
  }

  /** Whether `after` holds a secret value more often than `before`. */
  isRepeatedBy(before: string, after: string): boolean {
    return this.texts.some(
      text =>
        text.length >= SHORTEST_TELLING &&
        after.split(text).length > before.split(text).length,
    );
  }

  /** The numbers, from 0, of a file's lines that may hold a secret. It errs toward hiding. */
  hiddenLines(path: string, text: string): Set<number> {
    const ranges: Array<Span | number[]> = findCredentials(text);
    for (const document of new YamlFile(path, text).documents) {
      if (document.errors.length) ranges.push(document.range);
      visit(document, {
        Pair: (_, { key, value }, ancestors) => {
          const parent = ancestors.at(-1);
          if (!isScalar(key) || !isMapNode(parent)) return;
          const name = String(key.value);
          const isHidden =
            credentialNamed(name) ||
            (name === 'value' && credentialNamed(String(parent.get('name')))) ||
            (parent.get('kind') === 'Secret' && /^(stringD|d)ata$/.test(name));
          if (isHidden) ranges.push((value as typeof key | null)?.range ?? []);
        },
        Scalar: (role, { value, range }, ancestors) => {
          const content = String(value);
          const list = ancestors.at(-1);
          const flag = isSeq(list) ? String(list.get(Number(role) - 1)) : '';
          const isHidden =
            this.mayBeSecret(content) ||
            isCredentialFlag(flag) ||
            // A chart may put a value into a longer one, such as a connection string.
            (!document.has('kind') &&
              content.length >= SHORTEST_SOUGHT &&
              this.texts.some(secret => secret.includes(content)));
          if (role !== 'key' && isHidden) ranges.push(range!);
        },
      });
    }
    const hidden = new Set<number>();
    let start = 0;
    for (const [number, line] of text.split('\n').entries()) {
      const [from, to] = [start, start + line.length];
      const comment = /(?:^|\s)#(.*)/.exec(line)?.[1] ?? '';
      if (
        ranges.some(([first, last]) => first <= to && last > from) ||
        this.mayBeSecret(comment)
      )
        hidden.add(number);
      start = to + 1;
    }
    return hidden;
  }

  private mayBeSecret(content: string): boolean {
    return (
      findCredentials(content).length > 0 ||
      // A kustomization can hold a whole patch as text.
      /\bkind["']?: ["']?Secret\b/.test(content) ||
      this.texts.some(text =>
        text.length < SHORTEST_SOUGHT
          ? content === text
          : content.includes(text),
      )
    );
  }
}
