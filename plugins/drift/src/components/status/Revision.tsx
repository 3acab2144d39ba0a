import type { Target } from 'backstage-plugin-drift-common';
import { Code } from '../common/text';
import { WebLink } from '../common/WebLink';

export function shortRevision(revision: string): string {
  return revision.slice(0, 7);
}

export function Revision({
  target: { revision, revisionUrl },
}: {
  target: Pick<Target, 'revision' | 'revisionUrl'>;
}) {
  if (!revision) return <>not read yet</>;
  return (
    <WebLink url={revisionUrl} title={revision}>
      <Code>{shortRevision(revision)}</Code>
    </WebLink>
  );
}
