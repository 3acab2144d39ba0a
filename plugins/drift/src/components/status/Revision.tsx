import { Link } from '@backstage/core-components';
import type { Target } from 'backstage-plugin-drift-common';
import { Code } from '../common/text';

export function shortRevision(revision: string): string {
  return revision.slice(0, 7);
}

export function Revision({
  target: { revision, revisionUrl },
}: {
  target: Target;
}) {
  if (!revision) return <>not read yet</>;
  const text = <Code>{shortRevision(revision)}</Code>;
  // The address is derived from an annotation, which any team can write.
  if (!revisionUrl || !/^https?:\/\//i.test(revisionUrl)) return text;
  return (
    <Link to={revisionUrl} title={revision}>
      {text}
    </Link>
  );
}
