import { Link } from '@backstage/core-components';
import Typography from '@material-ui/core/Typography';
import type { Target } from 'backstage-plugin-drift-common';
import { LastSyncLine } from './LastSyncLine';

/** What Argo CD or Flux itself says. It dates from the last good check, so an Unknown target shows none. */
export function DeployerVerdict({
  target: { deployer, sync },
}: {
  target: Target;
}) {
  if (!deployer || sync === 'Unknown') return null;
  const { name, object, url } = deployer;
  const verdicts = [deployer.sync, deployer.health].filter(Boolean).join(', ');
  return (
    <>
      <Typography variant="body2">
        {name} says <strong>{verdicts || 'nothing yet'}</strong> about{' '}
        {url && /^https?:\/\//.test(url) ? (
          <Link to={url} underline="always">
            {object}
          </Link>
        ) : (
          object
        )}
      </Typography>
      {deployer.lastSync && <LastSyncLine {...deployer.lastSync} />}
    </>
  );
}
