import type { Author } from 'backstage-plugin-drift-common';
import { CatalogLink } from '../common/CatalogLink';
import { Code } from '../common/text';

export const isKnown = (author?: Author): author is Author =>
  Boolean(author?.user ?? author?.manager);

/** A catalog user, else the name in the cluster, else the field manager. */
export function AuthorName({
  author: { user, manager, uncertain },
}: {
  author: Author;
}) {
  if (user === 'plugin:drift' || (manager === 'Drift' && !user))
    return <>Drift</>;
  // A manager is a name that a client gave itself, so it is set as code.
  if (!user) return <Code>{manager}</Code>;
  return (
    <>
      {/^user:[^:/]+\/[^:/]+$/.test(user) ? (
        <CatalogLink entityRef={user} />
      ) : (
        user
      )}
      {uncertain && <span title={uncertain}> (probably)</span>}
    </>
  );
}
