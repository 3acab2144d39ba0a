import type { Author } from 'backstage-plugin-drift-common';
import type { FieldChange } from '../../model/fieldName';
import { deedOf } from '../../model/sentence';
import { Code } from '../common/text';
import { Ago } from '../common/time';
import { AuthorName, isKnown } from './AuthorName';

interface SentenceProps {
  fields: FieldChange[];
  author?: Author;
  at?: string;
  /** Leaves the author to another column. */
  passive?: boolean;
  /** The edit may have more fields than these. */
  sampled?: boolean;
}

/** Such as "developer set LOG_LEVEL to debug, 5 minutes ago". */
export function Sentence({
  fields,
  author,
  at,
  passive,
  sampled,
}: SentenceProps) {
  const { verb, subject, value } = deedOf(fields, sampled);
  // Without a writer, nothing shows that the object ever existed.
  const isMerelyMissing = verb === 'deleted' && !isKnown(author);
  const predicate = isMerelyMissing
    ? 'was found missing'
    : `${fields.length > 1 ? 'were' : 'was'} ${verb}`;
  return (
    <>
      {isKnown(author) && !passive ? (
        <>
          <AuthorName author={author} /> {verb} <strong>{subject}</strong>
        </>
      ) : (
        <>
          <strong>{subject}</strong> {predicate}
        </>
      )}
      {value !== undefined && (
        <>
          {' '}
          to <Code>{value}</Code>
        </>
      )}
      {at && (
        <>
          , <Ago at={at} />
        </>
      )}
    </>
  );
}
