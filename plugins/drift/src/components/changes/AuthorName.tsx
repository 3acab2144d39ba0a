import type { Author } from 'backstage-plugin-drift-common';
import { CatalogLink } from '../common/CatalogLink';
import { Code } from '../common/text';

export const isKnown = (author?: Author): author is Author =>
  Boolean(author?.user ?? author?.manager);

const isCatalogUser = (name: string) => /^user:[^:/]+\/[^:/]+$/.test(name);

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
      {isCatalogUser(user) ? <CatalogLink entityRef={user} /> : user}
      {uncertain && <span title={uncertain}> (probably)</span>}
    </>
  );
}

/** A machine's account, such as `admin`, may not tell that it was a deployer. */
export function EnderName({ ender }: { ender: Author }) {
  const { user, manager } = ender;
  const isAccount = user && !isCatalogUser(user) && manager !== 'Drift';
  return (
    <>
      <AuthorName author={ender} />
      {isAccount && manager && (
        <>
          {' '}
          (<Code>{manager}</Code>)
        </>
      )}
    </>
  );
}
