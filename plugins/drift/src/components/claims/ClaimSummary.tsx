import Typography from '@material-ui/core/Typography';
import type { Claim } from 'backstage-plugin-drift-common';
import { CatalogLink, CatalogLinks } from '../common/CatalogLink';
import { EntityTabLink } from '../common/EntityTabLink';
import { Notice } from '../common/Notice';
import { Code, Muted } from '../common/text';
import { Ago } from '../common/time';

const EVIDENCE = new Map([
  ['label', 'the Namespace’s label'],
  ['deployer', 'Argo CD or Flux'],
  ['upgrade', 'the upgrade, as it was read before'],
]);

export function ClaimSummary({ claim }: { claim: Claim }) {
  const { entityRef, owner, namespace, cluster, location } = claim;
  const { state, decidedBy, decidedAt, heldBy = [] } = claim;
  return (
    <>
      <Typography variant="body2">
        <EntityTabLink entityRef={entityRef} /> of{' '}
        <CatalogLinks entityRefs={owner ? [owner] : []} /> claims{' '}
        {namespace ? (
          <>
            namespace <Code>{namespace}</Code>
          </>
        ) : (
          'the cluster-scoped objects'
        )}{' '}
        of cluster <Code>{cluster}</Code>.
      </Typography>
      {location && (
        <Muted>
          Registered from <Code>{location}</Code>
        </Muted>
      )}
      {decidedBy && decidedAt && (
        <Muted>
          {state === 'refused' ? 'Refused' : 'Confirmed'} <Ago at={decidedAt} />{' '}
          by {EVIDENCE.get(decidedBy) ?? <CatalogLink entityRef={decidedBy} />}
        </Muted>
      )}
      {heldBy.length > 0 && (
        <Notice
          tone="warning"
          title="Another team or repository has this namespace"
        >
          <Typography variant="body2">
            Ask <CatalogLinks entityRefs={heldBy.filter(Boolean)} /> before you
            confirm.
          </Typography>
        </Notice>
      )}
    </>
  );
}
